"""Reads a written proof back and confirms it, knowing only the rules. It shares no code with the product.

It never sees the card: it plays as the tables say, against every move, and each row that it uses must be true.
"""

import re
from functools import cache

import plain_game
from plain_game import State


def tables(markdown):
    """Each table as a list of rows, and each row as a dict by the titles."""
    found = []
    for block in markdown.replace("\\", "").split("\n\n"):
        if block.startswith("|"):
            titles, _rule, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in block.splitlines())
            found.append([dict(zip(titles, row, strict=True)) for row in rows])
    return found


def numbers(cell):
    found = {None} if "none" in cell else set()
    for low, high, step in re.findall(r"(\d+)(?: to (\d+))?(?: in steps of (\d+))?", cell):
        found.update(range(int(low), int(high or low) + 1, int(step or 1)))
    return found


def amount(cell, letter):
    """The value of `3`, `20 - m` or `r - 2`, where the letter stands for this number."""
    terms = re.findall(r"([-+]?) ?(\w+)", cell)
    return sum((letter if term in "mr" else int(term)) * (-1 if sign == "-" else 1) for sign, term in terms)


def check(markdown, rules, first=1, step=1, seat=None):
    period = int(re.search(r"Divide the pile by ([\d,]+)", markdown)[1].replace(",", ""))
    least = int(re.search(r"With a pile of ([\d,]+) or more", markdown)[1].replace(",", ""))
    rows = [row for table in tables(markdown) for row in table]
    kinds = [row for row in rows if "Remainder" in row]
    misere = rules.get("ending") == "misere"

    def describes(row, state):
        supply = {int(move): int(left) for move, left in re.findall(r"(\d+)\D(\d+)", row.get("Supply", ""))}
        return (
            ("Last move" not in row or state.last in numbers(row["Last move"]))
            and ("Move before that" not in row or state.own_last in numbers(row["Move before that"]))
            and row.get("Opponent's seat", state.seat) == state.seat
            and all(plain_game.supply_of(rules, m) - state.limited_played.count(m) == n for m, n in supply.items())
        )

    def kind_of(state):
        [name] = [
            row["Kind"] for row in kinds if int(row["Remainder"]) == state.pile % period and describes(row, state)
        ]
        return name

    def follow(row, title, state, number):
        """The card is to move, and does as this row says."""
        if row[title] == "cannot move":
            assert misere and not plain_game.legal(rules, state)
            return
        if row[title] != "let the opponent move":
            assert amount(row[title], number) in plain_game.legal(rules, state), (row, state)
            state = plain_game.after(rules, state, amount(row[title], number))
        assert (
            row.get("Kind reached") == kind_of(state) if "Kind reached" in row else int(row["Pile left"]) == state.pile
        )
        opponent_loses(state)

    @cache
    def opponent_loses(state):
        if state.pile >= least:
            own = [row for row in rows if row.get("Kind") == kind_of(state) and "Card's reply" in row]
        else:
            own = [row for row in rows if row.get("Pile now") == str(state.pile) and describes(row, state)]
        moves = plain_game.legal(rules, state)
        assert own and (moves or not misere), state
        for move in moves:
            answers = [row for row in own if move in numbers(row["Opponent's move (m)"])]
            assert answers, (state, move)
            for row in answers:
                follow(row, "Card's reply", plain_game.after(rules, state, move), move)

    # Past these starts, every game only repeats positions of the same kinds.
    for start in range(first, first + least + 3 * (period + max(plain_game.all_moves(rules))), step):
        title, number = ("Start's remainder (r)", start % period) if start >= least else ("Start (r)", start)
        rolls = plain_game.legal(rules, State(start)) if rules.get("opening") == "roll" else []
        for roll in rolls or [None]:
            own = [
                row
                for row in rows
                if number in numbers(row.get(title, "")) and roll in numbers(row.get("Roll", "none"))
            ]
            assert own, (start, roll)
            state = plain_game.replay(rules, start, [roll] if roll else [])
            for row in own:
                assert seat is None or (state.seat != seat) == (row["Card's move"] == "let the opponent move")
                follow(row, "Card's move", state, number)
