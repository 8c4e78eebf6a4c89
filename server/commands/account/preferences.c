#include "server/commands/account/preferences.h"

static void remember(Session *session)
{
    Registration *registration = session->player->registration;
    if (!registration || !session->chosen)
        return;
    const Screen *screen = &session->screen;
    Preferences *kept = &registration->preferences;
    if (session->chosen & CHOSE_LANG)
        SET_STRING(kept->lang, screen->language->code);
    if (session->chosen & CHOSE_COLOR)
        kept->color = screen->color ? CHOICE_ON : CHOICE_OFF;
    if (session->chosen & CHOSE_PLAIN)
        kept->plain = screen->layout == LAYOUT_PLAIN ? CHOICE_ON : CHOICE_OFF;
    session->chosen = 0;
    changes_add_preferences(session->player);
}

void preferences_choose(Session *session, unsigned chosen)
{
    session->chosen |= (uint8_t)chosen;
    remember(session);
}

void preferences_merge(Session *session)
{
    remember(session);
    const Preferences *kept = &session->player->registration->preferences;
    const Language *language = languages_find(&session->runtime->content->languages, kept->lang);
    if (language)
        session->screen.language = language;
    if (!session->codec->kind->interactive) // programs keep the form that they read
        return;
    if (kept->color)
        session->screen.color = kept->color == CHOICE_ON;
    if (kept->plain)
        session->screen.layout = kept->plain == CHOICE_ON ? LAYOUT_PLAIN : LAYOUT_USUAL;
}
