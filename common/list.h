// An intrusive doubly linked list. A zeroed List is empty, and a zeroed Link is in no list.
#pragma once

#include <stdbool.h>

#include "common/memory.h"

typedef struct Link {
    struct Link *previous, *next;
} Link;

typedef struct {
    Link *first, *last;
    size_t count;
} List;

static inline bool list_holds(const List *list, const Link *link)
{
    return link->previous || list->first == link;
}

static inline void list_append(List *list, Link *link)
{
    *link = (Link){.previous = list->last};
    *(list->last ? &list->last->next : &list->first) = link;
    list->last = link;
    list->count++;
}

static inline void list_remove(List *list, Link *link)
{
    *(link->previous ? &link->previous->next : &list->first) = link->next;
    *(link->next ? &link->next->previous : &list->last) = link->previous;
    *link = (Link){0};
    list->count--;
}

// For a link that is either in this list or in none.
static inline void list_include(List *list, Link *link)
{
    if (!list_holds(list, link))
        list_append(list, link);
}

static inline void list_exclude(List *list, Link *link)
{
    if (list_holds(list, link))
        list_remove(list, link);
}

static inline void *list_owner(Link *link, size_t offset)
{
    return link ? (char *)link - offset : NULL;
}

#define LIST_ITEM(link, Type, member) ((Type *)list_owner(link, offsetof(Type, member)))

// The body may remove or free `item`, but no other item.
// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a declared name
#define LIST_EACH(list, Type, member, item)                                        \
    for (Type *item = LIST_ITEM((list)->first, Type, member), *item##_next;        \
         item && (item##_next = LIST_ITEM(item->member.next, Type, member), true); \
         item = item##_next)
// NOLINTEND(bugprone-macro-parentheses)
