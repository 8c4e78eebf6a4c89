sources = files(
  'hello.c',
  'json_codec.c',
  'line_codec.c',
  'password_prompt.c',
  'text_codec.c',
  'text_input.c',
)
