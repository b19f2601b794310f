// How the charts word their values and place their ticks. Sizes arrive in K, and x in seconds.
'use strict';

const Axes = (() => {
    const DAY_S = 86400;
    const TIME_STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, DAY_S];
    const WALL_CLOCK_FROM_S = 600; // a shorter run reads better by its uptime

    const short = value => String(Number(value.toPrecision(value >= 1000 ? 4 : 3)));

    function size(kb) {
        if (kb >= 1024 * 1024) return short(kb / 1024 / 1024) + 'G';
        return kb >= 1024 ? short(kb / 1024) + 'M' : kb === 0 ? '0' : short(kb) + 'K';
    }

    function decimalStep(least) {
        const power = 10 ** Math.floor(Math.log10(least));
        return [1, 2, 5, 10].map(factor => factor * power).find(step => step >= least);
    }

    const binaryStep = least => 2 ** Math.max(0, Math.ceil(Math.log2(least)));

    function timeStep(least) {
        if (least < 1) return decimalStep(least);
        return TIME_STEPS_S.find(step => step >= least) || DAY_S * decimalStep(least / DAY_S);
    }

    // A dygraphs ticker: ticks at least `gap` pixels apart, where value + offset is a multiple of the step.
    const ticker = (stepFor, label, gap, offset = 0) => (from, to, pixels) => {
        const ticks = [];
        const step = to > from && pixels > 0 ? stepFor((to - from) * gap / pixels) : NaN;
        for (let n = Math.ceil((from + offset) / step); n * step - offset <= to && ticks.length < 100; n++)
            ticks.push({ v: n * step - offset, label: label(n * step - offset, step) });
        return ticks;
    };

    const unit = (word, stepFor) => ({ word, ticker: ticker(stepFor, word, 26) });

    function elapsed(seconds, step) {
        const places = step < 1 ? Math.min(4, Math.ceil(-Math.log10(step) - 1e-9)) : 0;
        const rounded = Number(seconds.toFixed(places));
        if (rounded < 0) return '';
        const parts = [
            [Math.floor(rounded / DAY_S), 'd'], [Math.floor(rounded / 3600) % 24, 'h'],
            [Math.floor(rounded / 60) % 60, 'min'], [Number((rounded % 60).toFixed(places)), 's'],
        ];
        return parts.filter(([count]) => count > 0).map(part => part.join(' ')).join(' ') || '0';
    }

    function xAxis({ clock, range, localMsAtZero }) {
        if (clock === 'none') {
            const step = least => Math.max(1, decimalStep(least));
            return { title: 'events in order, as the input has no times', word: x => `event ${x}`,
                     ticker: ticker(step, String, 90) };
        }
        const title = clock === 'uptime' ? 'time since the JVM started' : 'time since the first line';
        const iso = x => new Date(Math.round(localMsAtZero + x * 1000)).toISOString().replace('T', ' ');
        const dated = localMsAtZero !== null;
        if (!dated || (clock === 'uptime' && range[1] < WALL_CLOCK_FROM_S))
            return { title, word: x => elapsed(x, 0.001), ticker: ticker(timeStep, elapsed, 90) };
        const severalDays = range[1] - range[0] > DAY_S;
        const label = (x, step) => iso(x).slice(severalDays && step >= 60 ? 5 : 11,
                                                step >= DAY_S ? 10 : step >= 60 ? 16 : step >= 1 ? 19 : 23);
        return { title: "time of day in the log's zone", word: x => iso(x).slice(0, 23),
                 ticker: ticker(timeStep, label, 100, localMsAtZero / 1000) };
    }

    return {
        xAxis,
        size: unit(size, binaryStep),
        rate: unit(kb => kb === 0 ? '0' : size(kb) + '/s', binaryStep),
        time: unit(ms => ms >= 1000 ? short(ms / 1000) + ' s' : ms === 0 ? '0' : short(ms) + ' ms', decimalStep),
        percent: unit(pct => short(pct) + '%', decimalStep),
    };
})();
