// Which charts there are, and what each draws.
'use strict';
/* global Axes, Words */
/* exported Series */

// A series has either `tracks` or fixed `points`. A track is one value of each row of the events: where it is drawn,
// `xs`, and `ys`, which are NaN or negative for a row that has none. A series with a `radius` is drawn as marks,
// and any other as a line with dygraphs' `options`.
const Series = (() => {
    const DASHED = [6, 4],
        DOTTED = [2, 3];
    // A remark or cleanup finds the heap at some point of eden's filling, which says nothing of either envelope.
    const MID_CYCLE = ['initial-mark', 'remark', 'cleanup'];

    const NO_VALUES = new Float64Array(0);

    const line = (label, colour, tracks, options) => ({
        label,
        colour,
        tracks,
        options: { strokeWidth: 1.5, ...options },
    });
    const stairs = (label, colour, tracks, options) => line(label, colour, tracks, { stepPlot: true, ...options });
    const dots = (label, colour, track) => ({ label, colour, tracks: [track], radius: 2.5 });
    const diamonds = (label, colour, track, radius = 6) => ({
        label,
        colour,
        tracks: [track],
        radius,
        isDiamond: true,
    });
    const drawn = (label, colour, points, options) => ({ ...line(label, colour, [], options), points, isAside: true });
    const hidden = series => ({ ...series, startsHidden: true });
    const aside = series => ({ ...series, isAside: true }); // it does not make a chart worth drawing
    const limit = series => ({ ...aside(series), isLimit: true });

    function level(label, bytes, [from, to]) {
        const points =
            bytes > 0
                ? [
                      [from, bytes],
                      [to, bytes],
                  ]
                : [];
        return limit(
            drawn(`${label} ${Words.bytes(bytes || 0)}`, 'red', points, { strokePattern: DASHED, strokeWidth: 1 }),
        );
    }

    // These make tracks of a column: of all its rows, or of the sorts of events that are wanted.
    function tracksOf(events) {
        const track = xs => (name, isWanted) => {
            const values = events.columns[name];
            if (!isWanted) return { xs, ys: values };
            const wanted = events.run.sorts.map(isWanted);
            const sorts = events.columns.sort;
            if (!wanted.includes(true)) return { xs, ys: NO_VALUES };
            const ys = values.slice();
            for (let row = 0; row < ys.length; row++) {
                if (!wanted[sorts[row]]) ys[row] = NaN;
            }
            return { xs, ys };
        };
        return { atStart: track(events.start), atEnd: track(events.columns.end) };
    }

    function heap(events, range) {
        const { atStart, atEnd } = tracksOf(events),
            { sampled, heapLimit } = events.run;
        const counts = sort => !MID_CYCLE.includes(sort.kind) && (sort.kind === 'sample') === sampled;
        const after = sampled ? '' : ' after';
        return {
            title: 'Heap',
            unit: Axes.size,
            topics: ['heap'],
            series: [
                level('limit', heapLimit, range),
                aside(stairs('committed', 'grey', [atEnd('heapCommitted')], { strokePattern: DASHED, strokeWidth: 1 })),
                line('before GC', 'sky', [atStart('heapBefore', counts)], { strokeWidth: 1 }),
                line(sampled ? 'used' : 'after GC', 'blue', [atEnd('heapAfter', counts)], { fillGraph: true }),
                hidden(line('young before', 'teal', [atStart('youngBefore', counts)], { strokePattern: DOTTED })),
                line('young' + after, 'teal', [atEnd('youngAfter', counts)], { strokeWidth: 1 }),
                hidden(line('old before', 'purple', [atStart('oldBefore', counts)], { strokePattern: DOTTED })),
                line('old' + after, 'purple', [atEnd('oldAfter', counts)]),
                diamonds(
                    'after a Full GC',
                    'red',
                    atEnd('heapAfter', sort => sort.kind === 'full'),
                    4,
                ),
            ],
        };
    }

    function occupancy(events) {
        const { atEnd } = tracksOf(events);
        return {
            title: 'Occupancy',
            unit: Axes.percent,
            topics: ['heap', 'metaspace'],
            series: [
                line('old', 'purple', [atEnd('oldPercent')]),
                line('metaspace, of committed', 'blue', [atEnd('metaspacePercent')]),
            ],
        };
    }

    function metaspace(events, range) {
        const { atStart, atEnd } = tracksOf(events),
            { permGen, cap, advisedThresholds: advised } = events.run;
        const bound = (label, name) =>
            aside(stairs(label, 'orange', [atEnd(name)], { strokePattern: DOTTED, strokeWidth: 1 }));
        const toTheEnd = advised.slice(-1).map(([, bytes]) => [events.range[1], bytes]);
        return {
            title: permGen ? 'PermGen' : 'Metaspace',
            unit: Axes.size,
            topics: ['metaspace'],
            isTall: true,
            series: [
                line('used', 'sky', [atStart('metaspaceBefore'), atEnd('metaspaceAfter')], {
                    fillGraph: true,
                    strokeWidth: 1,
                }),
                line('committed', 'blue', [atStart('committedBefore'), atEnd('committedAfter')]),
                bound('threshold at least', 'thresholdLow'),
                limit(bound('at most', 'thresholdHigh')),
                limit(stairs('threshold', 'orange', [atEnd('threshold')], { strokeWidth: 2 })),
                drawn('threshold with the flags', 'green', [...advised, ...toTheEnd], {
                    stepPlot: true,
                    strokePattern: DASHED,
                    strokeWidth: 2,
                }),
                level('cap', cap, range),
                diamonds('hit', 'red', atStart('hit')),
            ],
        };
    }

    function pauses(events) {
        const { end, sampledMs, sampledFullMs, sampledFullGcs } = events.columns;
        const ofSamples = valueOf => (events.run.sampled ? end.map((x, row) => valueOf(row)) : NO_VALUES);
        const of = (...kinds) => ({
            ...tracksOf(events).atStart('duration', sort => kinds.includes(sort.kind)),
            untils: end,
        });
        return {
            title: 'Pauses',
            unit: Axes.time,
            topics: [],
            isTall: true,
            series: [
                dots('young', 'blue', of('young')),
                dots('all pauses since the sample before', 'blue', {
                    xs: end,
                    ys: ofSamples(row => sampledMs[row] || NaN),
                }),
                dots('mixed', 'purple', of('mixed')),
                dots('in a concurrent cycle', 'teal', of(...MID_CYCLE, 'phase')),
                diamonds('stalled thread', 'purple', of('stall'), 4),
                diamonds('degenerated', 'orange', of('degenerated'), 5),
                diamonds('Full GC', 'red', of('full')),
                diamonds('mean Full GC among them', 'red', {
                    xs: end,
                    ys: ofSamples(row => (sampledFullGcs[row] > 0 ? sampledFullMs[row] / sampledFullGcs[row] : NaN)),
                }),
            ],
        };
    }

    function rates(events) {
        const { atEnd } = tracksOf(events);
        return {
            title: 'Rates',
            unit: Axes.rate,
            topics: ['rates'],
            series: [
                line('allocation', 'blue', [atEnd('allocation')]),
                line('promotion', 'purple', [atEnd('promotion')]),
            ],
        };
    }

    // A chart's measured series with a leak's trend over them, on an axis that goes on to where the leak leads.
    function leak(events, chartOf, trend, labels) {
        const [from, to] = events.range,
            [aheadX, aheadBytes] = trend.ahead;
        const isAhead = aheadX > to,
            latest = Math.min(to + (trend.latest || Infinity), to + 2 * (aheadX - to));
        const range = [from, isAhead ? latest : to],
            chart = chartOf(events, range);
        return {
            ...chart,
            title: chart.title + ' leak',
            isTall: true,
            range,
            endsAt: to,
            series: [
                ...chart.series.filter(one => labels.includes(one.label) || (one.points && one.isLimit)),
                drawn('trend', 'orange', [trend.start, trend.end], { strokeWidth: 2.5 }),
                drawn(`at this rate, full in ${trend.fullIn}`, 'orange', isAhead ? [trend.end, trend.ahead] : [], {
                    strokePattern: DASHED,
                    strokeWidth: 2.5,
                }),
                drawn(
                    'when it may be full',
                    'amber',
                    isAhead
                        ? [
                              [to + trend.soonest, aheadBytes],
                              [latest, aheadBytes],
                          ]
                        : [],
                    { strokeWidth: 4 },
                ),
            ],
        };
    }

    function leaks(events) {
        const { heapLeak, metaspaceLeak } = events.run;
        return [
            heapLeak && leak(events, heap, heapLeak, ['after GC', 'used', 'after a Full GC']),
            metaspaceLeak && leak(events, metaspace, metaspaceLeak, ['used']),
        ].filter(Boolean);
    }

    // In a long run the threshold's first steps are a few pixels wide, so they get a chart of their own.
    function closeUps(events) {
        const [from, to] = events.range,
            early = [];
        for (let row = 0; events.start[row] - from < (to - from) / 20 && early.length < 8; row++) {
            if (events.columns.hit[row] > 0) early.push(events.columns.end[row]);
        }
        const range = [from, from + (early[early.length - 1] - from) * 1.3];
        return early.length < 2 ? [] : [{ ...metaspace(events, range), title: 'Close-up of the first hits', range }];
    }

    return {
        onRunAxis: events => [pauses, heap, occupancy, metaspace, rates].map(chartOf => chartOf(events, events.range)),
        onOwnAxes: events => [...leaks(events), ...closeUps(events)],
    };
})();
