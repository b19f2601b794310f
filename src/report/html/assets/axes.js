// Where the axes have their ticks. A ticker is dygraphs' term for a function that lists them.
'use strict';
/* global Words */
/* exported Axes */

const Axes = (() => {
    const K = 1024,
        M = K * K,
        G = K * M,
        DAY_S = 86400;
    const CLOCK_STEPS_S = [1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800, 21600, 43200, DAY_S];
    const MOST_TICKS = 100,
        Y_GAP_PIXELS = 26;

    const short = value => String(Number(value.toPrecision(4)));

    function size(bytes) {
        if (bytes >= G) return short(bytes / G) + 'G';
        return bytes >= M ? short(bytes / M) + 'M' : bytes === 0 ? '0' : short(bytes / K) + 'K';
    }

    function decimalStep(least) {
        const power = 10 ** Math.floor(Math.log10(least));
        return [1, 2, 5, 10].map(factor => factor * power).find(step => step >= least);
    }

    const binaryStep = least => 2 ** Math.max(10, Math.ceil(Math.log2(least)));

    function clockStep(least) {
        if (least < 1) return Math.max(decimalStep(least), 0.001);
        return CLOCK_STEPS_S.find(step => step >= least) || DAY_S * decimalStep(least / DAY_S);
    }

    // Ticks at least `gap` pixels apart, where a value and its offset add up to a multiple of the step. The offset may
    // change along the axis, as a wall clock drifts or is put back.
    const ticker =
        (stepFor, label, gap, offsetAt = () => 0) =>
        (from, to, pixels) => {
            const ticks = [],
                step = to > from && pixels > 0 ? stepFor(((to - from) * gap) / pixels) : NaN;
            for (let at = from, tries = 0; at <= to && tries < MOST_TICKS; tries++) {
                const round = Math.ceil((at + offsetAt(at)) / step) * step,
                    guess = round - offsetAt(at);
                const value = round - offsetAt(guess),
                    isFound = Math.abs(value - guess) < step / 4;
                if (isFound && value <= to && round >= 0) ticks.push({ v: value, label: label(Math.abs(round), step) });
                at = guess + step / 2;
            }
            return ticks;
        };

    const unit = (word, stepFor, label) => ({ word, ticker: ticker(stepFor, label, Y_GAP_PIXELS) });

    return {
        ticker,
        decimalStep,
        clockStep,
        size: unit(Words.bytes, binaryStep, size),
        rate: unit(Words.rate, binaryStep, bytes => (bytes === 0 ? '0' : size(bytes) + '/s')),
        time: unit(Words.duration, decimalStep, ms =>
            ms >= 1000 ? short(ms / 1000) + ' s' : ms > 0 ? short(ms) + ' ms' : '0',
        ),
        percent: unit(Words.percent, decimalStep, pct => short(pct) + '%'),

        // What all charts tell dygraphs.
        options: (xTicker, yTicker) => ({
            axes: {
                x: { ticker: xTicker, axisLabelWidth: 72, drawGrid: false },
                y: { ticker: yTicker, axisLabelWidth: 58 },
            },
            legend: 'never',
            highlightCircleSize: 0,
            gridLineWidth: 1,
            axisLabelFontSize: 12,
            fillAlpha: 0.14,
            rightGap: 36,
        }),
    };
})();
