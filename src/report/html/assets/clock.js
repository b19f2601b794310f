// How the page writes a moment: as words_time() in C does.
'use strict';
/* global Axes, Words */
/* exported Clock */

class Clock {
    constructor(events) {
        const { kind, prefersDates } = events.run.clock,
            offsets = events.columns.wallOffset;
        this.events = events;
        this.hasTimes = kind !== 'none';
        // The wall clock drifts, so each moment goes by the event next to it. Rows without a date borrow one.
        let offsetMs = offsets.find(offset => !Number.isNaN(offset));
        this.isDated = prefersDates && offsetMs !== undefined;
        this.offsetsMs = this.isDated
            ? offsets.map(offset => (offsetMs = Number.isNaN(offset) ? offsetMs : offset))
            : [];
        this.title = !this.hasTimes
            ? 'events in order, as the input has no times'
            : this.isDated
              ? "time of day in the log's zone"
              : kind === 'uptime'
                ? 'time since the JVM started'
                : 'time since the first line';
    }

    static date(ms) {
        return new Date(Math.round(ms)).toISOString().replace('T', ' ').slice(0, -1);
    }

    offsetAt(x) {
        return this.offsetsMs[Math.min(this.events.firstFrom(x), this.events.count - 1)] / 1000;
    }

    word(x) {
        if (!this.hasTimes) return 'event ' + Words.number(Math.max(x, 0));
        return this.isDated ? Clock.date((x + this.offsetAt(x)) * 1000) : Words.number(Math.max(x, 0), 3) + ' s';
    }

    // A pause goes by its start, and a cycle by its end, as in `gcwhy explain`.
    wordRow(row) {
        const { end, duration } = this.events.columns;
        const isByEnd = this.events.sort(row).kind === 'cycle';
        if (!this.isDated) return this.word(isByEnd ? end[row] : this.events.start[row]);
        const endMs = Math.floor(end[row] * 1000 + 0.25) + this.offsetsMs[row];
        return Clock.date(endMs - (isByEnd ? 0 : Math.floor(duration[row] || 0)));
    }

    ticker() {
        if (!this.hasTimes)
            return Axes.ticker(
                least => Math.max(1, Axes.decimalStep(least)),
                x => Words.number(x),
                80,
            );
        if (!this.isDated) {
            const label = (x, step) => Words.number(x, Math.max(0, Math.ceil(-Math.log10(step) - 1e-9))) + ' s';
            return Axes.ticker(least => Math.max(Axes.decimalStep(least), 0.001), label, 85);
        }
        const label = (seconds, step) => {
            const date = Clock.date(seconds * 1000);
            if (step >= 86400) return date.slice(0, 10);
            return date.slice(step >= 3600 ? 5 : 11, step >= 60 ? 16 : step >= 1 ? 19 : 23);
        };
        return Axes.ticker(Axes.clockStep, label, 95, x => this.offsetAt(x));
    }
}
