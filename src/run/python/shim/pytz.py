"""A stand-in for `pytz`, which this Python has no zone files for. The simulated SOAR knows the offsets."""

from datetime import datetime, timedelta, tzinfo

from _bridge import call

EPOCH = datetime(1970, 1, 1)


class UnknownTimeZoneError(KeyError): ...


class Zone(tzinfo):
    def __init__(self, zone: str) -> None:
        self.zone = zone

    def __str__(self) -> str:
        return self.zone

    def _offset_at(self, moment: datetime) -> timedelta:
        return timedelta(seconds=call("_utc_offset", self.zone, (moment.replace(tzinfo=None) - EPOCH).total_seconds()))

    def utcoffset(self, dt: datetime | None, /) -> timedelta | None:
        return dt and self._offset_at(dt - self._offset_at(dt))

    def dst(self, dt: datetime | None, /) -> None:
        return None

    def tzname(self, dt: datetime | None, /) -> str:
        return self.zone

    def fromutc(self, dt: datetime, /) -> datetime:
        return dt + self._offset_at(dt)

    def localize(self, dt: datetime, is_dst: bool | None = False) -> datetime:
        return dt.replace(tzinfo=self)

    def normalize(self, dt: datetime) -> datetime:
        return dt.astimezone(self)


def timezone(zone: str) -> Zone:
    if call("_utc_offset", zone, 0) is None:
        raise UnknownTimeZoneError(zone)
    return Zone(zone)


UTC = utc = Zone("UTC")
