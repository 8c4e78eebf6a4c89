#include "server/commands/admin/reload.h"

#include "common/log.h"
#include "server/session/task.h"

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
    const Language *found = languages_find(&content->languages, language->code);
    return found ? found : otherwise;
}

static void install(Sessions *sessions, Content *content)
{
    Runtime *runtime = sessions->runtime;
    runtime->language =
        counterpart(content, runtime->language, languages_find(&content->languages, "en"));
    const List *lists[] = {&sessions->all, &sessions->internal};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        LIST_EACH (lists[i], Session, link, session)
            session->screen.language =
                counterpart(content, session->screen.language, runtime->language);

    if (runtime->reloaded)
        content_release(runtime->reloaded);
    runtime->content = runtime->reloaded = content;
    runtime->reloads++;
}

static void on_loaded(Task *task)
{
    Reload *reload = (Reload *)task;
    const Host *host = &task->runtime->host;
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
    install(task->sessions, reload->content);
    reload->content = NULL;
    log_info("reloaded", "reloaded the data%s", reload->certificate ? " and the certificate" : "");
    if (task->session)
        session_reply(task->session, &reloaded, NULL);
}

static void load(Task *task)
{
    Reload *reload = (Reload *)task;
    const Host *host = &task->runtime->host;
    reload->content = content_load(task->job.content->shipped, task->job.content->overrides,
                                   task->job.content->messages, &reload->report);
    if (host->load_certificate)
        reload->certificate = host->load_certificate(host->context, &reload->report);
}

void reload_begin(Sessions *sessions, Session *asker)
{
    task_run(task_create_unattended(sessions, asker, sizeof(Reload), reload_fini), LANE_THINK, load,
             on_loaded);
}

static void run_reload(Session *session, const void *request)
{
    (void)request;
    reload_begin(session->sessions, session);
}

const Command command_reload = {.request = EMPTY_REQUEST("reload"),
                                .run = run_reload,
                                .sends = MESSAGES(&reloaded, &not_reloaded)};
