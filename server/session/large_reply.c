#include "server/session/large_reply.h"

#include "protocol/message_copy.h"
#include "server/session/send.h"

enum { SPARE_BYTES = 4096 };

typedef struct {
    LargeReply reply;
    MessageCopy copy;
    size_t size;
} CopiedReply;

static void render(Task *task)
{
    LargeReply *reply = (LargeReply *)task;
    Buffer scratch = {0};
    reply->format.scratch = &scratch;
    reply->format.codec->render_reply(&reply->format, reply->value, &reply->bytes);
    reply->format.scratch = NULL;
    buffer_fini(&scratch);
}

static void on_rendered(Task *task)
{
    output_fill_spool(task->session, &((LargeReply *)task)->bytes);
}

void large_reply_send(LargeReply *reply, Value value, size_t size)
{
    Task *task = &reply->task;
    Session *session = task->session;
    if (size <= LARGE_REPLY_BYTES) {
        session_reply(session, value.message, value.object);
        return;
    }

    reply->value = value;
    size_t copies = session->codec->kind->copies ? session->codec->kind->copies(session) : 1;
    size_t capacity = size * copies + SPARE_BYTES;
    if (!task_claim_memory(task, task->charge.bytes - task->size, capacity))
        return;
    char *room = memory_try(capacity);
    if (!room) {
        Refusal refusal;
        memory_budget_refuse(&refusal, "server");
        session_refuse(session, &refusal);
        return;
    }
    reply->bytes = (Buffer){.data = room, .capacity = capacity};
    reply->format = session_open_reply(session, &reply->bytes);
    output_open_spool(&session->output);
    task_run(task, LANE_RENDER, render, on_rendered);
}

void large_reply_fini(Task *task)
{
    job_discard(task->runtime, &((LargeReply *)task)->bytes);
}

static void copied_reply_fini(Task *task)
{
    message_copy_fini(&((CopiedReply *)task)->copy);
    large_reply_fini(task);
}

static void send_copied(Task *task)
{
    CopiedReply *copied = (CopiedReply *)task;
    copied->copy = message_copy(copied->reply.value);
    large_reply_send(&copied->reply, copied->copy.value, copied->size);
}

void large_reply_send_copy(Session *session, Value value, size_t size)
{
    if (size <= LARGE_REPLY_BYTES) {
        session_reply(session, value.message, value.object);
        return;
    }
    CopiedReply *copied = task_create(session, sizeof *copied, copied_reply_fini);
    copied->reply.value = value;
    copied->size = size;
    task_resume(&copied->reply.task, send_copied);
}
