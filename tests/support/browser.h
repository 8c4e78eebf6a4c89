// Headless Chromium, through ChromeDriver. When the test ends, its console must hold no error.
#pragma once

#include "tests/support/web.h"

typedef struct {
    Client *driver;
    const char *session, *origin;
} Browser;

// WebDriver's codes for keys.
#define KEY_TAB "\ue004"
#define KEY_ENTER "\ue007"

Browser *browser_open(const Server *server, const char *path);
// Any WebDriver command of the session; returns its value. The body is written with ' for ".
const cJSON *browser_command(Browser *browser, const char *path, const char *body);
// The value of a JavaScript expression, in which `$` is querySelector.
const cJSON *browser_value(Browser *browser, const char *expression);
// Empty if nothing matches.
const char *browser_text(Browser *browser, const char *selector);
bool browser_has(Browser *browser, const char *selector);
// These two wait for the element.
void browser_click(Browser *browser, const char *selector);
void browser_fill(Browser *browser, const char *selector, const char *keys);
// To whatever has the focus.
void browser_press(Browser *browser, const char *keys);

#define AWAIT_TEXT(browser, selector, part) AWAIT(strstr(browser_text(browser, selector), part))
