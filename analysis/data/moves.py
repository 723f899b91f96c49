"""Reading each row's role, action, others and chance, in a game's own terms."""

import numpy as np

from analysis.arrays import Floats, Ints
from analysis.data import cells
from analysis.data.cells import Names
from analysis.data.columns import JOINER
from analysis.data.sheet import Sheet, column_help
from analysis.errors import InputError, unknown
from analysis.games import Game
from analysis.games.spec import MOST_PLAYERS


def read_choice(sheet: Sheet, name: str, options: tuple[str, ...], default: str) -> Ints:
    """A column that holds one of a few words."""
    column = sheet[name]
    codes = column.map(Names(options).find, np.int64)
    sheet.refuse(codes == -2, lambda row: unknown(name, column[row], options))
    return np.where(codes < 0, options.index(default), codes)


def read_roles(sheet: Sheet, game: Game) -> Ints:
    """The role that is named or, where none is, the only one that has the subject's actions."""
    if len(game.roles) == 1:
        return np.zeros(len(sheet), dtype=np.int64)
    role = sheet["role"].map(Names(game.roles).find, np.int64)
    sheet.refuse(role == -2, lambda row: unknown("role", sheet["role"][row], game.roles))
    if (role < 0).any():
        has = np.array([sheet["action"].map(Names(own).find, np.int64) >= 0 for own in game.actions])
        role = np.where((role < 0) & (has.sum(axis=0) == 1), has.argmax(axis=0), role)
    return role


def read_actions(sheet: Sheet, game: Game, role: Ints, name: str = "action") -> Ints:
    column, action = sheet[name], np.full(len(sheet), -1)
    for code, own in enumerate(game.actions):
        action = np.where(role == code, column.map(Names(own).find, np.int64), action)
    sheet.refuse(action == -2, lambda row: _unknown_action(game, role[row], column[row], name))
    return action


def read_others(sheet: Sheet, game: Game, role: Ints) -> tuple[Ints, Ints | None]:
    """The others' actions, and the size of each group if some differ from the game's."""
    if game.players == 1:
        return np.empty((len(sheet), 0), dtype=np.int64), None
    _require(
        sheet,
        "others",
        "what the other players chose",
        "If a group column says who met, use `playfit import`.",
    )
    column = sheet["others"].used()
    entries = [[cells.tidy(entry) for entry in text.split(JOINER, MOST_PLAYERS)] for text in column.texts]
    counts = np.array(
        [len(row) if len(row) > 1 or not cells.is_missing(row[0]) else game.players - 1 for row in entries]
    )
    fitting = counts < MOST_PLAYERS if game.any_size else counts == game.players - 1
    sheet.refuse(
        ~fitting[column.codes],
        lambda row: (
            f"'others' holds {counts[column.codes[row]]:,} actions ('{column[row][:60]}'), but the game has "
            f"{game.players - 1} other players. Join their actions with '{JOINER}', or check the game."
        ),
    )
    width = max(int(counts.max()), game.players - 1)
    names = [Names(own) for own in game.actions]
    others = np.empty((len(sheet), width), dtype=np.int64)
    for code in range(len(game.roles)):
        seats = (game.other_roles(code) * width)[:width]
        table = np.empty((len(entries), width), dtype=np.int64)
        for place, row in enumerate(entries):
            found = [names[seat].find(entry) for seat, entry in zip(seats, row, strict=False)]
            table[place] = found + found[:1] * (width - len(found))
        others[role == code] = table[column.codes[role == code]]

    def explain(row: int) -> str:
        seat = int(np.argmax(others[row] == -2))
        whose = (game.other_roles(role[row]) * width)[seat]
        return _unknown_action(game, whose, entries[column.codes[row]][seat], "others")

    sheet.refuse((others == -2).any(axis=1), explain)
    others[(others < 0).any(axis=1)] = -1
    return others, counts[column.codes] + 1 if (counts != game.players - 1).any() else None


def read_chance(sheet: Sheet, game: Game) -> Floats:
    if not game.draws:
        return np.empty((len(sheet), 0))
    _require(sheet, "chance", "what chance drew", "Add it.")
    column = sheet["chance"].used()
    table = np.full((len(column.texts), game.draws), np.nan)
    for place, text in enumerate(column.texts):
        entries = text.split(JOINER)
        if len(entries) == game.draws:
            table[place] = [cells.number(entry) for entry in entries]
    readable = ~np.isnan(table).any(axis=1)
    sheet.refuse(
        ~readable[column.codes] & ~column.missing,
        lambda row: (
            f"'chance' must hold {game.draws} number{f's joined by {JOINER}' if game.draws > 1 else ''}, "
            f"not '{column[row][:60]}'. Correct it, or check the game."
        ),
    )
    possible = np.ones(len(table), dtype=bool)
    possible[readable] = game.possible_chance(table[readable])
    sheet.refuse(
        ~possible[column.codes],
        lambda row: f"Chance can't draw '{column[row]}' in {game.title}. Correct it, or check the game.",
    )
    return table[column.codes]


def _require(sheet: Sheet, name: str, holds: str, remedy: str) -> None:
    if name not in sheet:
        raise InputError(
            f"{sheet.name} has no column '{name}', for {holds}. {remedy} {column_help(sheet.columns, name)}"
        )


def _unknown_action(game: Game, role: int, text: str, column: str) -> str:
    whose = f" of the {game.roles[role]}" if len(game.roles) > 1 else ""
    where = "" if column == "action" else f"In '{column}': "
    return (
        f"{where}{unknown(f'action{whose}', text[:60], game.actions[role])} "
        "Correct it, check the game, or translate codes with `playfit import --code`."
    )
