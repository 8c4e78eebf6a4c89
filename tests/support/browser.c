#include "tests/support/browser.h"

#include <unistd.h>

#include "common/unicode.h"

static const cJSON *send_command(Browser *browser, const char *method, const char *path,
                                 const char *body)
{
    Response response =
        web_request(browser->driver, method, FORMAT("/session%s%s", browser->session, path), body);
    return json_at(json_parse(response.body), "value");
}

static const cJSON *succeeded(const cJSON *value)
{
    if (cJSON_HasObjectItem(value, "error"))
        test_fail(__FILE__, __LINE__, "WebDriver:", json_text(value, "message"));
    return value;
}

const cJSON *browser_command(Browser *browser, const char *path, const char *body)
{
    return succeeded(send_command(browser, "POST", path, json_quotes(FORMAT("%s", body))));
}

static void close_browser(void *browser)
{
    const char *log = json_print(browser_command(browser, "/se/log", "{'type':'browser'}"));
    send_command(browser, "DELETE", "", NULL);
    ASSERT_LACKS(log, "SEVERE");
}

static Client *start_driver(void)
{
    const char *mark = "successfully on port ", *found;
    const char *log = process_serve(
        ARGS("env", FORMAT("TMPDIR=%s", test_path("")), "chromedriver", "--port=0"), -1);
    AWAIT((found = strstr(test_read(log, NULL), mark)) && strchr(found, '\n'));
    return client_connect(&(Server){.host = "127.0.0.1"},
                          (int)strtol(found + strlen(mark), NULL, 10));
}

Browser *browser_open(const Server *server, const char *path)
{
    Browser *browser = test_keep(memory_zeroed(sizeof *browser));
    *browser =
        (Browser){start_driver(), "",
                  FORMAT("%s://localhost:%d", strstr(server->ready, "tls=") ? "https" : "http",
                         server_port(server, "web"))};
    // Over a pipe, the browser ends with its driver.
    const cJSON *made = browser_command(
        browser, "",
        FORMAT("{'capabilities':{'alwaysMatch':{'acceptInsecureCerts':true,"
               "'goog:loggingPrefs':{'browser':'ALL'},'goog:chromeOptions':{'args':['--headless',"
               "'--disable-gpu','--remote-debugging-pipe','--disable-background-networking',"
               "'--disable-component-update','--disable-sync','--window-size=1200,900',"
               "'--accept-lang=en'%s]}}}}",
               geteuid() == 0 ? ",'--no-sandbox'" : ""));
    browser->session = FORMAT("/%s", json_text(made, "sessionId"));
    test_defer(close_browser, browser);
    browser_command(browser, "/url", FORMAT("{'url':'%s%s'}", browser->origin, path));
    return browser;
}

const cJSON *browser_value(Browser *browser, const char *expression)
{
    return browser_command(
        browser, "/execute/sync",
        FORMAT("{'args':[],'script':'const $ = (s) => document.querySelector(s); return %s'}",
               expression));
}

const char *browser_text(Browser *browser, const char *selector)
{
    return browser_value(browser, FORMAT("$(`%s`)?.innerText ?? ``", selector))->valuestring;
}

bool browser_has(Browser *browser, const char *selector)
{
    return cJSON_IsTrue(browser_value(browser, FORMAT("!!$(`%s`)", selector)));
}

// It fails while the element is not there, or has just been drawn anew.
static bool act_on(Browser *browser, const char *selector, const char *action, const char *body)
{
    const cJSON *element = browser_value(browser, FORMAT("$(`%s`)", selector))->child;
    return element &&
           !json_at(send_command(browser, "POST",
                                 FORMAT("/element/%s/%s", element->valuestring, action), body),
                    "error");
}

void browser_click(Browser *browser, const char *selector)
{
    AWAIT(act_on(browser, selector, "click", "{}"));
}

void browser_fill(Browser *browser, const char *selector, const char *keys)
{
    AWAIT(act_on(browser, selector, "value", FORMAT("{\"text\":\"%s\"}", keys)));
}

void browser_press(Browser *browser, const char *keys)
{
    for (int size; *keys; keys += size) {
        size = (int)unicode_first_length(keys);
        browser_command(browser, "/actions",
                        FORMAT("{'actions':[{'type':'key','id':'keys','actions':[{'type':'keyDown',"
                               "'value':'%.*s'},{'type':'keyUp','value':'%.*s'}]}]}",
                               size, keys, size, keys));
    }
}
