#include "protocol/language.h"

#include <assert.h>

static size_t slot_of(const Language *language, const Message *message)
{
    size_t slot = (uintptr_t)message / sizeof *message % LANGUAGE_SLOTS;
    while (language->slots[slot].message && language->slots[slot].message != message)
        slot = (slot + 1) % LANGUAGE_SLOTS;
    return slot;
}

void language_compile(Language *language, const Language *fallback, Span messages, Report *report)
{
    static const char *const prefixes[LAYOUTS][3] = {[LAYOUT_NARROW] = {"narrow."},
                                                     [LAYOUT_PLAIN] = {"plain."},
                                                     [LAYOUT_PAGE] = {"page.", "plain."}};
    assert(messages.count < LANGUAGE_SLOTS / 2);
    for (int layout = 0; layout < LAYOUTS; layout++) {
        TemplateSet *set = &language->templates[layout];
        *set = (TemplateSet){&language->table, &fallback->table, prefixes[layout], report};
        for (size_t i = 0; i < messages.count; i++) {
            const Message *message = ((const Message *const *)messages.items)[i];
            size_t slot = slot_of(language, message);
            language->slots[slot].message = message;
            language->slots[slot].templates[layout] = template_compile(set, message->row, message);
            if (!language->slots[slot].templates[layout])
                report_fault(report, "text/en.csv", 0, "there is no row \"%s\"", message->row);
        }
    }
}

void language_fini(Language *language)
{
    for (int layout = 0; layout < LAYOUTS; layout++)
        template_set_fini(&language->templates[layout]);
    catalog_fini(&language->table);
}

const Template *language_template(const Language *language, Layout layout, const Message *message)
{
    const Template *template = language->slots[slot_of(language, message)].templates[layout];
    assert(template);
    return template;
}
