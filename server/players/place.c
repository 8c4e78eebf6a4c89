#include "server/players/place.h"

#include "server/players/player_matches.h"

static void vacate(Place *place)
{
    place->player->place = NULL;
    player_count_memory(place->player);
}

void place_take(Place *place, Player *player)
{
    if (place->player)
        vacate(place);
    place->player = player;
    player->place = place;
    player_count_memory(player);
}

void place_release(Place *place)
{
    if (!place->player)
        return;
    vacate(place);
    player_release(place->player);
}

void place_leave(Player *player)
{
    if (player->place)
        player->place->kind->leave(player->place);
}

void place_disconnect(Player *player)
{
    if (!player->place)
        player_release(player);
    else if (player->place->kind->disconnect)
        player->place->kind->disconnect(player->place);
    else
        place_leave(player);
}

void place_catch_up(Player *player)
{
    if (player->place && player->place->kind->catch_up)
        player->place->kind->catch_up(player->place);
}

void place_update(Player *player)
{
    if (player->place && player->place->kind->update)
        player->place->kind->update(player->place);
}

PlaceView place_view(const Player *player)
{
    return player->place ? player->place->kind->view(player->place) : (PlaceView){0};
}

bool place_is_binding(const Player *player)
{
    PlaceView view = place_view(player);
    return view.seated && !view.finished;
}

int place_game_in_play(const Player *player)
{
    if (player_live_match(player))
        return player->current->game;
    PlaceView view = place_view(player);
    return view.seated ? view.game : -1;
}

bool place_has_board(const Player *player)
{
    return player_live_match(player) || place_view(player).playing;
}
