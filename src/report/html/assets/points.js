// A series as the points that a chart has room for. Nothing that would show is dropped, and zooming in brings the rest.
'use strict';
/* exported Points */

const Points = (() => {
    const COLUMN_PIXELS = 2,
        CELL_PIXELS = 1.5;

    // The highest value of a series, and the most values that one of its tracks has.
    function survey(series) {
        let peak = (series.points || []).reduce((most, [, y]) => Math.max(most, y), 0);
        let count = 0;
        for (const track of series.tracks) {
            let known = 0;
            for (let row = 0; row < track.ys.length; row++) {
                const y = track.ys[row];
                if (y >= 0) known++;
                if (y > peak) peak = y;
            }
            count = Math.max(count, known);
        }
        return { count, peak };
    }

    // The rows in a range, and on either side up to the next one with a value, so that a line runs on to the edge.
    function rowsOfLine(events, series, [from, to]) {
        const hasValue = row => series.tracks.some(track => track.ys[row] >= 0);
        let first = Math.max(events.firstFrom(from) - 1, 0),
            last = Math.min(events.firstFrom(to), events.count - 1);
        while (first > 0 && !hasValue(first)) first--;
        while (last < events.count - 1 && !(hasValue(last) && events.start[last] >= to)) last++;
        return [first, last + 1];
    }

    // Pairs of x and y, where NaN breaks the line. A crowded column of pixels has only its lowest and highest point,
    // and its last if the line is a staircase.
    function ofLine(events, series, range, pixels) {
        if (series.points) return series.points;
        const width = ((range[1] - range[0]) * COLUMN_PIXELS) / pixels,
            points = [],
            isStairs = series.options.stepPlot;
        let column = NaN,
            count = 0,
            low,
            high,
            lowIsFirst,
            firstX,
            firstY,
            lastX,
            lastY;
        const endColumn = () => {
            const x = range[0] + column * width;
            if (count > 2)
                points.push([x + width / 4, lowIsFirst ? low : high], [x + width / 2, lowIsFirst ? high : low]);
            else if (count > 0) points.push([firstX, firstY]);
            if (count === 2 || (count > 2 && isStairs)) points.push([count > 2 ? x + (width * 3) / 4 : lastX, lastY]);
            count = 0;
        };
        const add = (x, y) => {
            const itsColumn = Math.floor((x - range[0]) / width);
            if (count === 0 || itsColumn > column) {
                endColumn();
                [column, firstX, firstY, low, high] = [itsColumn, x, y, y, y];
            }
            if (y < low || y > high) lowIsFirst = y > high;
            low = Math.min(low, y);
            high = Math.max(high, y);
            lastX = x;
            lastY = y;
            count++;
        };
        const [first, last] = rowsOfLine(events, series, range),
            hasGaps = events.run.sorts.some(sort => sort.kind === 'gap');
        for (let row = first; row < last; row++) {
            if (hasGaps && events.sort(row).kind === 'gap' && events.columns.end[row] - events.start[row] > width) {
                endColumn();
                points.push([events.start[row] + width / 2, NaN]);
            }
            for (const track of series.tracks) {
                const y = track.ys[row];
                if (y >= 0) add(track.xs[row], y);
            }
        }
        endColumn();
        return points;
    }

    // The highest value in a range.
    function peakOfMarks(events, { tracks: [track] }, range) {
        const [first, last] = events.touching(range);
        let peak = 0;
        for (let row = first; row < last; row++) {
            if (track.xs[row] <= range[1] && track.ys[row] > peak) peak = track.ys[row];
        }
        return peak;
    }

    // Calls `draw(x, y, untilX)` in pixels for each mark that does not lie on one before it.
    function eachMark(events, { tracks: [track] }, scale, draw) {
        const [first, last] = events.touching(scale.range),
            { area } = scale;
        if (area.w <= 0 || area.h <= 0) return; // in a run of a fleet that is not shown
        const cellsDown = Math.ceil(area.h / CELL_PIXELS) + 1;
        const taken = new Uint8Array(cellsDown * (Math.ceil(area.w / CELL_PIXELS) + 1));
        for (let row = first; row < last; row++) {
            const y = scale.y(track.ys[row]),
                x = scale.x(track.xs[row]);
            if (!(track.ys[row] >= 0 && y >= area.y && y <= area.y + area.h + 1 && x <= area.x + area.w)) continue;
            const cell = Math.floor((x - area.x) / CELL_PIXELS) * cellsDown + Math.floor((y - area.y) / CELL_PIXELS);
            if (!taken[cell]) draw(x, y, track.untils ? scale.x(track.untils[row]) : x);
            if (cell >= 0) taken[cell] = 1;
        }
    }

    // The point of any of the series that is nearest to a pixel, as { row, x, y, distance }. Distance counts from a
    // mark's rim, so that a diamond wins over the dots and lines that it covers.
    function nearest(events, allSeries, scale, x, y, reachPixels) {
        const [first, last] = events.touching([scale.xAt(x - reachPixels), scale.xAt(x + reachPixels)]);
        let best = null;
        for (const { tracks, radius = 0 } of allSeries) {
            for (const track of tracks) {
                for (let row = first; row < last; row++) {
                    if (!(track.ys[row] >= 0) || events.sort(row).kind === 'edge') continue;
                    const pointX = scale.x(track.xs[row]),
                        pointY = scale.y(track.ys[row]);
                    const alongX = track.untils ? Math.min(Math.max(x, pointX), scale.x(track.untils[row])) : pointX;
                    const distance = Math.hypot(alongX - x, pointY - y) - radius;
                    if (Math.abs(alongX - x) <= reachPixels && (best === null || distance < best.distance))
                        best = { row, x: alongX, y: pointY, distance };
                }
            }
        }
        return best;
    }

    // dygraphs wants one row for each x. Points of one line at the same x get a row each, so that none is lost.
    function toRows(lines) {
        const points = lines.flatMap((line, index) => line.map(([x, y]) => [x, index + 1, y])),
            rows = [];
        let row = [];
        for (const [x, column, y] of points.sort((a, b) => a[0] - b[0])) {
            if (row[0] !== x || row[column] !== null) rows.push((row = [x, ...lines.map(() => null)]));
            row[column] = y;
        }
        return rows;
    }

    return { survey, ofLine, peakOfMarks, eachMark, nearest, toRows };
})();
