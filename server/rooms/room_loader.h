// Takes the stored rooms up again at the start.
#pragma once

#include "server/rooms/room.h"

// Before the loop runs, and after the kept guests are back.
StoreStatus room_loader_load_all(Sessions *sessions);
