#include "server/core/reload.h"

#include "common/log.h"
#include "server/core/player.h"
#include "server/core/task.h"

typedef struct {
    Task task;
    Content *content;
    struct Certificate *certificate;
    Report report;
} Reload;

static const Message reloaded = {EMPTY_MESSAGE("reloaded", "admin.reloaded")};
static const Message not_reloaded = {REFUSAL("bad_file", "admin.not_reloaded")};

static void reload_fini(Task *task)
{
    Reload *reload = (Reload *)task;
    if (reload->content)
        content_release(reload->content);
    report_fini(&reload->report);
}

static const Language *counterpart(const Content *content, const Language *language,
                                   const Language *otherwise)
{
    const Language *found = texts_language(&content->texts, language->code);
    return found ? found : otherwise;
}

static void install(Arcade *arcade, Content *content)
{
    arcade->language =
        counterpart(content, arcade->language, texts_language(&content->texts, "en"));
    const List *lists[] = {&arcade->sessions, &arcade->backstage};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        LIST_EACH (lists[i], Session, link, session)
            session->screen.language =
                counterpart(content, session->screen.language, arcade->language);
    memset(arcade->house_samples, 0, sizeof arcade->house_samples);
    if (arcade->reloaded)
        content_release(arcade->reloaded);
    arcade->content = arcade->reloaded = content;
    arcade->reloads++;
}

static void on_loaded(Task *task)
{
    Reload *reload = (Reload *)task;
    const Host *host = &task->arcade->host;
    char *faults = buffer_string(&reload->report.faults);
    if (reload->certificate)
        host->offer_certificate(host->context, reload->certificate, !*faults);
    if (*faults) {
        faults[strcspn(faults, "\n")] = '\0';
        log_error("reload_failed", "nothing was reloaded: %s", faults);
        if (task->session)
            session_refuse(task->session, &(Refusal){.kind = &not_reloaded, .suggestion = faults});
        return;
    }
    install(task->arcade, reload->content);
    reload->content = NULL;
    log_info("reloaded", "reloaded the data%s", reload->certificate ? " and the certificate" : "");
    if (task->session)
        session_reply(task->session, &reloaded, NULL);
}

static void load(Task *task)
{
    Reload *reload = (Reload *)task;
    const Host *host = &task->arcade->host;
    reload->content =
        content_load(task->job.content->shipped, task->job.content->overrides, &reload->report);
    if (host->load_certificate)
        reload->certificate = host->load_certificate(host->context, &reload->report);
}

void reload_begin(Arcade *arcade, Session *asker)
{
    task_run(task_create_unattended(arcade, asker, sizeof(Reload), reload_fini), LANE_THINK, load,
             on_loaded);
}

static void run_reload(Session *session, const void *request)
{
    (void)request;
    reload_begin(session->arcade, session);
}

const Command command_reload = {.request = EMPTY_REQUEST("reload"),
                                .run = run_reload,
                                .sends = MESSAGES(&reloaded, &not_reloaded)};
