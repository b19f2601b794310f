// One event in words, for its tip, its row in a table and the panel that explains it.
'use strict';
/* global Words */
/* exported Describe */

const Describe = (() => {
    const IN_CYCLE = ['initial-mark', 'remark', 'cleanup', 'phase'];
    const MOST_ROWS_OF_CYCLE = 1000;

    const isKnown = value => !Number.isNaN(value);
    const joined = (parts, separator = ', ') => parts.filter(Boolean).join(separator);
    const worded = (word, value) => (isKnown(value) ? word(value) : '');

    function change(before, after) {
        if (!isKnown(before)) return worded(Words.bytes, after);
        return isKnown(after) ? `${Words.bytes(before)} \u2192 ${Words.bytes(after)}` : Words.bytes(before) + ' before';
    }

    function name({ columns, sort }, row) {
        const { gcId, sampledPauses, sampledFullGcs } = columns;
        if (sampledFullGcs[row] > 0) return Words.counted(sampledFullGcs[row], 'Full GC') + ' since the sample before';
        if (sampledPauses[row] > 0) return Words.counted(sampledPauses[row], 'pause') + ' since the sample before';
        return joined([isKnown(gcId[row]) && `GC(${gcId[row]})`, sort(row).title], ' ');
    }

    function threshold(columns, row) {
        const [low, high] = [columns.thresholdLow[row], columns.thresholdHigh[row]].map(size =>
            worded(Words.bytes, size),
        );
        if (low === high) return worded(Words.bytes, columns.threshold[row]);
        return low && high ? `${low} to ${high}` : low ? 'at least ' + low : 'at most ' + high;
    }

    function causeOfCycle({ columns: { gcId }, sort }, row) {
        for (let start = row; start > 0 && start > row - MOST_ROWS_OF_CYCLE; start--) {
            if (sort(start).kind === 'cycle-start' && gcId[start] === gcId[row]) return sort(start).cause;
        }
        return null;
    }

    // A pause within a concurrent cycle seldom has a cause of its own, so it gets that of the cycle.
    function cause(events, row) {
        const { cause: logged, remark, kind } = events.sort(row);
        if (logged || !IN_CYCLE.includes(kind)) return joined([logged, remark]);
        const ofCycle = causeOfCycle(events, row);
        return joined([ofCycle ? `a concurrent cycle (${ofCycle})` : 'a concurrent cycle', remark]);
    }

    const heap = ({ columns }, row) => change(columns.heapBefore[row], columns.heapAfter[row]);

    // The facts of each topic, as pairs of a label and words that are empty where it is unknown.
    const TOPICS = {
        pause: (events, row) => [
            [events.sort(row).kind === 'stall' ? 'waited' : 'paused', worded(Words.duration, events.stoppedMs(row))],
            ['took', events.sort(row).kind === 'cycle' && worded(Words.duration, events.columns.duration[row])],
            [
                'in Full GCs',
                events.columns.sampledFullGcs[row] > 0 && worded(Words.duration, events.columns.sampledFullMs[row]),
            ],
            ['cause', cause(events, row)],
            ['why', events.sort(row).reason],
            ['heap', heap(events, row)],
        ],
        heap: ({ columns }, row) => [
            ['young', change(columns.youngBefore[row], columns.youngAfter[row])],
            [
                'old',
                joined([
                    change(columns.oldBefore[row], columns.oldAfter[row]),
                    worded(Words.percent, columns.oldPercent[row]),
                ]),
            ],
            ['heap committed', worded(Words.bytes, columns.heapCommitted[row])],
        ],
        metaspace: ({ columns, run }, row) => [
            [
                run.permGen ? 'PermGen' : 'metaspace',
                joined([
                    change(columns.metaspaceBefore[row], columns.metaspaceAfter[row]),
                    worded(Words.percent, columns.metaspacePercent[row]),
                ]),
            ],
            [
                (run.permGen ? 'PermGen' : 'metaspace') + ' committed',
                change(columns.committedBefore[row], columns.committedAfter[row]),
            ],
            ['threshold after it', threshold(columns, row)],
        ],
        rates: ({ columns }, row) => [
            ['allocation', worded(Words.rate, columns.allocation[row])],
            ['promotion', worded(Words.rate, columns.promotion[row])],
        ],
    };

    const facts = (events, row, topics) =>
        topics.flatMap(topic => TOPICS[topic](events, row)).filter(([, words]) => words);

    return { name, cause, heap, facts };
})();
