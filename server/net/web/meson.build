sources = files('http.c', 'http_request.c', 'upgrade.c', 'websocket.c')
needs = [llhttp, wslay, openssl]
if not has_web
  sources = files('web_absent.c')
  needs = []
endif
