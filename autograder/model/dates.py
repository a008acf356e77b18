"""Dates as teachers type them and as Moodle writes them, in English or German."""

import functools
import re
from datetime import UTC, datetime, tzinfo
from typing import Any

from dateutil import parser, tz

from autograder.model.errors import UserError

_GERMAN_MONTHS = (
    "Januar,Jänner Februar,Feber März,Mär,Mrz April Mai Juni Juli August September Oktober,Okt November Dezember,Dez"
)
_GERMAN_DAYS = "Montag Dienstag Mittwoch Donnerstag Freitag Samstag Sonntag"


def _joined(english: Any, german: str) -> Any:
    return [(*names, *more.split(",")) for names, more in zip(english, german.split(), strict=True)]


class _Words(parser.parserinfo):
    MONTHS = _joined(parser.parserinfo.MONTHS, _GERMAN_MONTHS)
    WEEKDAYS = _joined(parser.parserinfo.WEEKDAYS, _GERMAN_DAYS)
    JUMP = [*parser.parserinfo.JUMP, "um", "Uhr"]  # noqa: RUF012 - dateutil's own form


_PARSER = parser.parser(_Words())
# What a text leaves out comes from the default, so two defaults reveal it.
_DEFAULTS = (datetime(2000, 1, 1, 0), datetime(2004, 3, 3, 1))


def _named_zone(course_zone: tzinfo, name: str | None, offset: int | None) -> tzinfo:
    """An abbreviation counts only if it is the course's own: many stand for several zones."""
    if offset is not None:
        return tz.tzoffset(name, offset)
    if name and name not in (course_zone.tzname(datetime(datetime.now().year, month, 1)) for month in (1, 7)):
        raise ValueError(name)
    return course_zone


def read_moment(text: str, zone: tzinfo) -> datetime:
    """A date without a time means the end of that day."""
    advice = "Write it like 2027-03-31 or '2027-03-31 18:00'."
    if re.match(r"\s*\d{4}", text):
        orders = [(False, True)]
    elif re.search(r"\d\. ?\d+\. ?\d", text):
        orders = [(True, False)]
    else:
        orders = [(True, False), (False, False), (False, not re.search(r"\d{4}", text))]
    zones = functools.partial(_named_zone, zone)
    try:
        readings = {
            tuple(_PARSER.parse(text, each, tzinfos=zones, dayfirst=day, yearfirst=year) for each in _DEFAULTS)
            for day, year in orders
        }
    except ValueError, OverflowError:
        raise UserError(f"{text!r} is not a date that can be read. {advice}") from None
    moment, other = readings.pop()
    if moment.date() != other.date() or not 1970 < moment.year < 3000:
        raise UserError(f"{text!r} does not name a day, a month and a year. {advice}")
    if readings:
        raise UserError(f"{text!r} is ambiguous: day and month could be either way round. {advice}")
    if moment != other:
        moment = moment.replace(hour=23, minute=59, second=59)
    return moment


def read_deadline(text: str, zone: tzinfo) -> datetime:
    moment = read_moment(text, zone)
    if not tz.datetime_exists(moment) or tz.datetime_ambiguous(moment):
        raise UserError(f"The clocks change at {text!r} in {zone}, so that time is ambiguous. Choose another hour.")
    return moment.astimezone(UTC)


def shown(moment: datetime | None, zone: tzinfo) -> str:
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M %Z}" if moment else ""
