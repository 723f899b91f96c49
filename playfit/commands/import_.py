"""`playfit import`"""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

import analysis
from playfit.options import AsJson
from playfit.output import show


def _column(holds: str) -> Any:
    return typer.Option(metavar="COLUMN", help=holds, show_default=False)


Many = list[str] | None


def command(
    files: Annotated[
        list[Path], typer.Argument(metavar="FILE...", help="CSV, Excel, oTree or z-Tree files.")
    ],
    game: Annotated[str, typer.Option(help="A built-in game or a game file.")],
    out: Annotated[Path, typer.Option(help="The choices table to write.")],
    subject: Annotated[Many, _column("Who chose. With a row a pair, give it for each player.")] = None,
    round: Annotated[Many, _column("The round's number.")] = None,
    action: Annotated[Many, _column("The choice. Give it once, or for each player or role.")] = None,
    group: Annotated[Many, _column("What partners share in a round.")] = None,
    others: Annotated[Many, _column("The others' actions, in place of --group. Repeatable.")] = None,
    chance: Annotated[Many, _column("Chance's draws, such as a seller's value. Repeatable.")] = None,
    role: Annotated[Many, _column("The player's role.")] = None,
    payoff: Annotated[Many, _column("Points, to check against the game.")] = None,
    session: Annotated[Many, _column("The session.")] = None,
    cohort: Annotated[Many, _column("The matching group. By default, found from who met.")] = None,
    treatment: Annotated[Many, _column("The treatment.")] = None,
    block: Annotated[Many, _column("The block, in which learning starts afresh.")] = None,
    timeout: Annotated[Many, _column("1 where the action was filled in after a timeout.")] = None,
    bot: Annotated[Many, _column("1 where a computer chose.")] = None,
    practice: Annotated[Many, _column("1 in practice rounds.")] = None,
    keep: Annotated[Many, _column("Another column to carry over. Repeatable.")] = None,
    code: Annotated[
        Many,
        typer.Option(
            metavar="CODE=NAME", help="As in 1=rock, buyer:1=low, role:1=buyer or treatment:1=framed."
        ),
    ] = None,
    where: Annotated[Many, typer.Option(metavar="COLUMN=VALUE", help="Read only these rows.")] = None,
    feedback: Annotated[str | None, typer.Option(help="What subjects saw: own, actions or forgone.")] = None,
    app: Annotated[Many, typer.Option(help="The app in oTree's wide export. Several become blocks.")] = None,
    sheet: Annotated[Many, typer.Option(help="The workbook's sheet. Repeatable.")] = None,
    as_json: AsJson = False,
) -> None:
    """Turn a file in another layout into a choices table."""
    choices = analysis.import_choices(
        files,
        game,
        subject=subject,
        round=round,
        action=action,
        group=group,
        others=others,
        chance=chance,
        role=role,
        payoff=payoff,
        session=session,
        cohort=cohort,
        treatment=treatment,
        block=block,
        timeout=timeout,
        bot=bot,
        practice=practice,
        keep=keep,
        codes=code or (),
        where=where or (),
        feedback=feedback,
        app=app,
        sheet=sheet,
    )
    choices.save(out)
    show(choices, as_json)
    print(f"Wrote {len(choices):,} rows to {out}.", file=sys.stderr)
