#include "server/core/inquiry.h"

#include "server/core/letters.h"

enum { PATIENCE_MS = 1000 };

struct Asker {
    int64_t id;
    const char *matter, *subject;
    const Delivery *delivery;
    bool answered;
};

static void forget_answers(Inquiry *inquiry)
{
    BUFFER_EACH (&inquiry->answers, Answer, answer)
        cJSON_Delete(answer->json);
    buffer_fini(&inquiry->answers);
}

void inquiry_fini(Task *task)
{
    forget_answers((Inquiry *)task);
}

static void conclude(Deadline *deadline)
{
    Inquiry *inquiry = CONTAINER_OF(deadline, Inquiry, deadline);
    Arcade *arcade = inquiry->task.arcade;
    deadline_cancel(&arcade->deadlines, deadline);
    list_remove(&arcade->inquiries, &inquiry->link);
    inquiry->awaited = 0;
    task_resume(&inquiry->task, inquiry->task.then);
}

void inquiry_pause(Inquiry *inquiry, uint64_t milliseconds, TaskFn *then)
{
    Arcade *arcade = inquiry->task.arcade;
    inquiry->id = ++arcade->last_correspondence;
    list_append(&arcade->inquiries, &inquiry->link);
    deadline_set(&arcade->deadlines, &inquiry->deadline, milliseconds, conclude);
    task_pause(&inquiry->task, then);
}

static uint32_t slots_of(const Arcade *arcade, int64_t id)
{
    uint32_t slots = 0;
    Span others = cluster_others(arcade);
    for (const Node *node = others.items; others.count--; node++)
        slots |= (uint32_t)(id == POST_EVERYBODY || id == node->id) << node->slot;
    return slots;
}

void inquiry_run(Inquiry *inquiry, int64_t node, const Matter *matter, const char *subject,
                 TaskFn *then)
{
    Arcade *arcade = inquiry->task.arcade;
    forget_answers(inquiry);
    inquiry->awaited = inquiry->task.session->peer.stands_in ? 0 : slots_of(arcade, node);
    if (!inquiry->awaited || cluster_is_cut_off(arcade)) {
        inquiry->awaited = 0;
        task_resume(&inquiry->task, then);
        return;
    }
    inquiry_pause(inquiry, PATIENCE_MS, then);
    cluster_send(arcade, node, &letter_question, &(Asker){inquiry->id, matter->name, subject});
}

void inquiry_answer(Asker *asker, const Message *message, const void *object)
{
    asker->answered = true;
    cluster_send_with(asker->delivery->arcade, asker->delivery->sender, &letter_answer, asker,
                      (Value){message, object});
}

static void on_question(const Delivery *delivery, const void *letter)
{
    Asker asker = *(const Asker *)letter;
    asker.delivery = delivery;
    const Matter *matter = letters_find_matter(asker.matter);
    if (matter)
        matter->answer(delivery->arcade, asker.subject, &asker);
    if (!asker.answered)
        inquiry_answer(&asker, NULL, NULL);
}

static void on_answer(const Delivery *delivery, const void *letter)
{
    LIST_EACH (&delivery->arcade->inquiries, Inquiry, link, inquiry) {
        if (inquiry->id != ((const Asker *)letter)->id)
            continue;
        if (delivery->enclosure)
            *BUFFER_PUSH(&inquiry->answers, Answer) =
                (Answer){delivery->sender, cJSON_Duplicate(delivery->enclosure, true)};
        if (!(inquiry->awaited &= ~slots_of(delivery->arcade, delivery->sender)))
            conclude(&inquiry->deadline);
        return;
    }
}

void inquiries_stop_awaiting(Arcade *arcade)
{
    LIST_EACH (&arcade->inquiries, Inquiry, link, inquiry)
        if (inquiry->awaited && !(inquiry->awaited &= slots_of(arcade, POST_EVERYBODY)))
            deadline_set(&arcade->deadlines, &inquiry->deadline, 0, conclude);
}

const LetterKind letter_question = {LETTER("question", Asker, FIELD(Asker, id, AS_INT),
                                           FIELD(Asker, matter, AS_STRING),
                                           FIELD(Asker, subject, AS_STRING)),
                                    on_question};
const LetterKind letter_answer = {LETTER("answer", Asker, FIELD(Asker, id, AS_INT)), on_answer};
