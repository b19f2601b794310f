// A run's table of events (see analysis/series.h), and sums over a stretch of it.
'use strict';
/* exported Events */

class Events {
    constructor(run) {
        const { end, duration, sort } = run.columns,
            edge = { kind: 'edge' };
        this.run = run;
        this.columns = run.columns;
        this.count = run.rowCount;
        this.sort = row => run.sorts[sort[row]] || edge;
        this.start = run.clock.kind === 'none' ? end : end.map((x, row) => x - (duration[row] || 0) / 1000);
        this.longestS = duration.reduce((most, ms) => (ms > most ? ms : most), 0) / 1000;
        this.range = [end[0], end[this.count - 1]];
        this.explanations = new Map(run.explanations);
    }

    // The first row that ends at x or later; the count of rows if none does.
    firstFrom(x) {
        let low = 0,
            high = this.count;
        while (low < high) {
            const middle = (low + high) >> 1;
            if (this.columns.end[middle] < x) low = middle + 1;
            else high = middle;
        }
        return low;
    }

    // The rows that may have a part in a range: the first, and the one after the last.
    touching([from, to]) {
        return [this.firstFrom(from), Math.min(this.firstFrom(to + this.longestS) + 1, this.count)];
    }

    // For how long the row stopped the application, or one of its threads; NaN if it did not.
    stoppedMs(row) {
        const { isPause, kind } = this.sort(row);
        if (isPause || kind === 'stall') return this.columns.duration[row];
        return this.columns.sampledMs[row] > 0 ? this.columns.sampledMs[row] : NaN;
    }

    // The seconds of a range that rows of some sort take up.
    overlapS([from, to], isCounted) {
        const [first, last] = this.touching([from, to]);
        let seconds = 0;
        for (let row = first; row < last; row++) {
            if (isCounted(this.sort(row)))
                seconds += Math.max(0, Math.min(this.columns.end[row], to) - Math.max(this.start[row], from));
        }
        return seconds;
    }

    // Sums up what ends in a range, as --from and --to would select it. `rows` are those that stopped the application.
    sums([from, to]) {
        const columns = this.columns,
            first = this.firstFrom(from),
            last = this.firstFrom(to + 0.0001);
        const sums = {
            rows: [],
            pauses: 0,
            ms: 0,
            longest: 0,
            fullGcs: 0,
            stalls: 0,
            unlistedMs: 0,
            leftOutEvents: 0,
            leftOutPauses: 0,
            leftOutLongest: 0,
            isThinned: false,
            mayBeMore: false,
        };
        for (let row = first; row < last; row++) {
            this.addRow(sums, row);
            if (row > first) this.addLeftOut(sums, row);
        }
        // What was lost or left out before the first row or after the last may lie on either side of the edge.
        for (let row = first; row <= last; row++) {
            const isLeftOut = columns.leftOutEvents[row] > 0;
            sums.isThinned = sums.isThinned || isLeftOut;
            sums.mayBeMore =
                sums.mayBeMore || columns.unsure[row] > 0 || (isLeftOut && (row === first || row === last));
        }
        sums.spanS = to - from - this.overlapS([from, to], sort => sort.kind === 'gap');
        // A share of the time takes only the part of a pause that lies inside.
        sums.pct = Math.min(
            100,
            (100 * (this.overlapS([from, to], sort => sort.isPause) + sums.unlistedMs / 1000)) / sums.spanS,
        );
        return sums;
    }

    addRow(sums, row) {
        const { duration, sampledPauses, sampledMs, sampledFullGcs } = this.columns,
            { isPause, kind } = this.sort(row);
        if (this.stoppedMs(row) >= 0) sums.rows.push(row);
        if (isPause) sums.longest = Math.max(sums.longest, duration[row]);
        sums.pauses += isPause ? 1 : sampledPauses[row] || 0;
        sums.ms += isPause ? duration[row] : sampledMs[row] || 0;
        sums.unlistedMs += sampledMs[row] || 0;
        sums.fullGcs += kind === 'full' ? 1 : sampledFullGcs[row] || 0;
        sums.stalls += kind === 'stall' ? 1 : 0;
    }

    addLeftOut(sums, row) {
        const { leftOutEvents, leftOutPauses, leftOutMs, leftOutLongest, leftOutFullGcs, leftOutStalls } = this.columns;
        if (!(leftOutEvents[row] > 0)) return;
        sums.leftOutEvents += leftOutEvents[row];
        sums.leftOutPauses += leftOutPauses[row] || 0;
        sums.leftOutLongest = Math.max(sums.leftOutLongest, leftOutLongest[row]);
        sums.longest = Math.max(sums.longest, leftOutLongest[row]);
        sums.pauses += leftOutPauses[row] || 0;
        sums.ms += leftOutMs[row] || 0;
        sums.unlistedMs += leftOutMs[row] || 0;
        sums.fullGcs += leftOutFullGcs[row] || 0;
        sums.stalls += leftOutStalls[row];
    }
}
