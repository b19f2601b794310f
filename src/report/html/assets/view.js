// A range of time, and the charts that show it.
'use strict';
/* exported View */

class View {
    // `changed` is called after each change.
    constructor([from, to], changed) {
        const margin = (to - from) * 0.012 || 1; // so that points at either end are drawn whole
        this.whole = [from - margin, to + margin];
        this.range = this.whole;
        this.charts = [];
        this.changed = changed;
    }

    shows([from, to]) {
        return from === this.range[0] && to === this.range[1];
    }

    isZoomed() {
        return !this.shows(this.whole) || this.charts.some(chart => chart.zoomedY !== null);
    }

    // The range is moved to lie within the whole, and is at least two milliseconds long.
    show([from, to]) {
        const [first, last] = this.whole,
            width = Math.max(to - from, 0.002);
        const start = Math.max(first, Math.min(from, last - width));
        this.range =
            width >= last - first
                ? this.whole
                : start === from && width === to - from
                  ? [from, to]
                  : [start, start + width];
        this.charts.forEach(chart => chart.draw());
        this.changed();
    }

    reset() {
        this.charts.forEach(chart => {
            chart.zoomedY = null;
        });
        this.show(this.whole);
    }
}
