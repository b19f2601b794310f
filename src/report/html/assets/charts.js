// One run's charts on a shared time axis, and the explanation of the collection that is selected in them.
'use strict';

const Timeline = (() => {
    const DASHED = [6, 4], DOTTED = [2, 3];
    const PICK_PIXELS = 14;
    const LIMITS = ['heapLimit', 'cap'];

    // A series' key is its name in the page's data; its colour is a custom property of the style sheet.
    const line = (key, label, colour, more) => ({ key, label, colour, options: { strokeWidth: 1.5, ...more } });
    const stairs = (key, label, colour, more) => line(key, label, colour, { stepPlot: true, ...more });
    const dots = (key, label, colour, size, shape) => line(key, label, colour, {
        strokeWidth: 0, drawPoints: true, pointSize: size, ...(shape && { drawPointCallback: shape }),
    });
    const off = series => ({ ...series, off: true });

    function diamond(graph, name, context, x, y, colour, radius) {
        context.fillStyle = colour;
        context.beginPath();
        context.moveTo(x, y - radius);
        context.lineTo(x + radius, y);
        context.lineTo(x, y + radius);
        context.lineTo(x - radius, y);
        context.fill();
    }

    const METASPACE = { title: 'Metaspace', unit: Axes.size, tall: true, series: [
        line('metaspaceUsed', 'used', 'sky', { fillGraph: true, strokeWidth: 1 }),
        line('metaspaceCommitted', 'committed', 'blue'),
        stairs('thresholdLow', 'threshold at least', 'orange', { strokePattern: DOTTED, strokeWidth: 1 }),
        stairs('thresholdHigh', 'at most', 'orange', { strokePattern: DOTTED, strokeWidth: 1 }),
        stairs('threshold', 'threshold', 'orange', { strokeWidth: 2 }),
        stairs('thresholdAdvised', 'threshold with the flags', 'green', { strokePattern: DASHED, strokeWidth: 2 }),
        stairs('cap', 'cap', 'red', { strokePattern: DASHED }),
        dots('hits', 'hit', 'red', 6, diamond),
    ] };

    const CHARTS = [
        { title: 'Heap', unit: Axes.size, series: [
            stairs('heapLimit', 'limit', 'red', { strokePattern: DASHED, strokeWidth: 1 }),
            stairs('heapCommitted', 'committed', 'grey', { strokePattern: DASHED, strokeWidth: 1 }),
            line('heapBefore', 'before GC', 'sky', { strokeWidth: 1 }),
            line('heapAfter', 'after GC', 'blue', { fillGraph: true }),
            line('heapSampled', 'used', 'blue', { fillGraph: true }),
            off(line('youngBefore', 'young before', 'teal', { strokePattern: DOTTED })),
            line('youngAfter', 'young after', 'teal', { strokeWidth: 1 }),
            off(line('oldBefore', 'old before', 'purple', { strokePattern: DOTTED })),
            line('oldAfter', 'old after', 'purple'),
            line('youngSampled', 'young', 'teal', { strokeWidth: 1 }),
            line('oldSampled', 'old', 'purple'),
        ] },
        { title: 'Occupancy', unit: Axes.percent, series: [
            line('oldPercent', 'old', 'purple'),
            line('metaspacePercent', 'metaspace, of committed', 'blue'),
        ] },
        METASPACE,
        { title: 'Pauses', unit: Axes.time, series: [
            dots('youngPauses', 'young', 'blue', 2),
            dots('sampledPauses', 'all pauses since the last sample', 'blue', 2),
            dots('mixedPauses', 'mixed', 'purple', 2.5),
            dots('cyclePauses', 'in a concurrent cycle', 'teal', 2),
            dots('stalls', 'stalled thread', 'purple', 4, diamond),
            dots('degeneratedGcs', 'degenerated', 'orange', 5, diamond),
            dots('fullGcs', 'Full GC', 'red', 6, diamond),
        ] },
        { title: 'Rates', unit: Axes.rate, series: [
            line('allocation', 'allocation', 'blue'),
            line('promotion', 'promotion', 'purple'),
        ] },
    ];

    function element(parent, tag, className, text = '') {
        const made = parent.appendChild(document.createElement(tag));
        made.className = className;
        made.textContent = text;
        return made;
    }

    const colourOf = name => getComputedStyle(document.documentElement).getPropertyValue('--' + name).trim();

    // dygraphs wants one row for each x. Points of one series at the same x get a row each, so that none is lost.
    function rowsOf(columns) {
        const points = [];
        columns.forEach((values, column) => {
            for (let i = 0; i < values.length; i += 2) points.push([values[i], column + 1, values[i + 1] ?? NaN]);
        });
        points.sort((a, b) => a[0] - b[0]);
        const rows = [];
        let row = [];
        for (const [x, column, y] of points) {
            if (row[0] !== x || row[column] !== null) rows.push(row = [x, ...columns.map(() => null)]);
            row[column] = y;
        }
        return rows;
    }

    const peakOf = values => values.reduce((peak, value, i) => i % 2 === 1 && value > peak ? value : peak, 0);

    class Chart {
        // `view` is the range of x that it starts with, and the axis for that.
        constructor(timeline, parent, spec, series, view) {
            this.timeline = timeline;
            this.view = view;
            this.spec = spec;
            this.series = series;
            const data = timeline.data;
            const box = element(parent, 'figure', spec.tall ? 'chart tall' : 'chart');
            const caption = element(box, 'figcaption', '');
            element(caption, 'b', '', spec === METASPACE && data.permGen ? 'PermGen' : spec.title);
            this.keys = series.map((one, index) => this.addKey(caption, one, index));
            const plot = element(box, 'div', 'plot');
            this.tip = element(box, 'div', 'tip');
            this.rows = rowsOf(series.map(one => data.series[one.key]));
            this.graph = new Dygraph(plot, this.rows, this.options());
        }

        // A limit far above everything else would flatten the chart, so it starts switched off.
        startsOff(one) {
            const values = this.timeline.data.series;
            const isLimit = key => LIMITS.includes(key) || key === 'thresholdHigh';
            const rest = Math.max(...this.series.map(other => isLimit(other.key) ? 0 : peakOf(values[other.key])));
            return Boolean(one.off) || (isLimit(one.key) && rest > 0 && peakOf(values[one.key]) > 8 * rest);
        }

        addKey(caption, one, index) {
            const { drawPointCallback, drawPoints, strokePattern } = one.options;
            const form = drawPointCallback ? 'diamond' : drawPoints ? 'dot' : strokePattern ? 'dashed' : 'solid';
            const key = element(caption, 'button', 'key ' + form, one.label);
            if (LIMITS.includes(one.key))
                key.textContent += ' ' + Axes.size.word(this.timeline.data.series[one.key][1]);
            key.style.setProperty('--key', `var(--${one.colour})`);
            key.title = 'Show or hide';
            key.setAttribute('aria-pressed', String(!this.startsOff(one)));
            key.addEventListener('click', () => {
                const shown = !this.graph.visibility()[index];
                key.setAttribute('aria-pressed', String(shown));
                this.graph.setVisibility(index, shown);
            });
            return key;
        }

        theme() {
            const styleOf = one => {
                const lonely = this.timeline.data.series[one.key].length === 2;
                return { ...(lonely && { drawPoints: true, pointSize: 2.5 }), ...one.options, color: colourOf(one.colour) };
            };
            return { series: Object.fromEntries(this.series.map(one => [one.key, styleOf(one)])),
                     gridLineColor: colourOf('grid'), axisLineColor: colourOf('line') };
        }

        options() {
            const timeline = this.timeline;
            return {
                ...this.theme(),
                labels: ['x', ...this.series.map(one => one.key)],
                visibility: this.keys.map(key => key.getAttribute('aria-pressed') === 'true'),
                dateWindow: this.view.range.slice(),
                axes: { x: { ticker: this.view.axis.ticker, axisLabelWidth: 84, drawGrid: false },
                        y: { ticker: this.spec.unit.ticker, axisLabelWidth: 58 } },
                legend: 'never',
                includeZero: true,
                connectSeparatedPoints: true,
                highlightCircleSize: 3,
                gridLineWidth: 1,
                axisLabelFontSize: 12,
                fillAlpha: 0.14,
                rightGap: 36,
                drawCallback: (graph, first) => first || this.view !== timeline.view || timeline.follow(graph),
                underlayCallback: (context, area, graph) => timeline.drawSelection(context, area, graph),
                clickCallback: event => timeline.pick(this.graph, this.graph.eventToDomCoords(event)[0]),
                highlightCallback: (event, x, points, row) => this.showTip(event, x, row),
                unhighlightCallback: () => this.tip.replaceChildren(),
            };
        }

        // A staircase holds its last value, and a line has one near by; a dot counts only at its own time.
        valueAt(one, column, row) {
            const reach = one.options.drawPoints ? 0 : one.options.stepPlot ? row : 3;
            for (let back = 0; back <= reach && back <= row; back++) {
                if (this.rows[row - back][column] !== null) return this.rows[row - back][column];
            }
            return NaN;
        }

        showTip(event, x, row) {
            this.tip.replaceChildren();
            element(this.tip, 'b', '', this.view.axis.word(x));
            this.series.forEach((one, index) => {
                const value = this.valueAt(one, index + 1, row);
                if (!Number.isNaN(value) && this.graph.visibility()[index])
                    element(this.tip, 'div', '', `${one.label}: ${this.spec.unit.word(value)}`);
            });
            this.tip.classList.toggle('left', this.graph.eventToDomCoords(event)[0] > this.graph.getArea().w / 2);
        }
    }

    // With a margin, so that points at either end are drawn whole.
    function viewOf(data, from, to) {
        const margin = (to - from) * 0.008 || 1;
        return { range: [from - margin, to + margin], axis: Axes.xAxis({ ...data, range: [from, to] }) };
    }

    return class Timeline {
        constructor(section) {
            const script = section.querySelector('script');
            this.data = JSON.parse(script.textContent);
            this.view = viewOf(this.data, ...this.data.range);
            this.marks = [...section.querySelectorAll('tr[data-x]')].map(row => ({ row, x: Number(row.dataset.x) }));
            this.selected = -1;
            this.charts = [];

            const holder = section.insertBefore(document.createElement('div'), script);
            this.addTools(holder);
            for (const spec of CHARTS) {
                const series = this.seriesOf(spec);
                if (series.some(one => !LIMITS.includes(one.key)))
                    this.charts.push(new Chart(this, holder, spec, series, this.view));
            }
            element(holder, 'p', 'axis-title faint', this.charts.length > 0 ? this.view.axis.title : 'Nothing to chart.');
            this.closeUps = this.addStartUp(holder);
            if (this.marks.length > 0) this.addExplanation(holder);
            section.querySelector('.no-charts').remove();
            section.querySelector('.thinned')?.removeAttribute('hidden');
        }

        seriesOf(spec) {
            return spec.series.filter(one => one.key in this.data.series);
        }

        // In a long run the threshold's first steps are a few pixels wide, so they get a chart of their own.
        addStartUp(holder) {
            const [from, to] = this.data.range;
            const hits = this.data.series.hits ?? [];
            const early = hits.filter((x, i) => i % 2 === 0 && x - from < (to - from) / 20).slice(0, 8);
            if (early.length < 2) return [];
            const end = from + (early[early.length - 1] - from) * 1.3;
            const spec = { ...METASPACE, title: 'Close-up of the first hits' };
            return [new Chart(this, holder, spec, this.seriesOf(spec), viewOf(this.data, from, end))];
        }

        button(parent, label, action) {
            const button = element(parent, 'button', '', label);
            button.addEventListener('click', action);
            return button;
        }

        addTools(holder) {
            const tools = element(holder, 'p', 'tools');
            element(tools, 'span', 'faint', 'Drag to zoom, shift-drag to pan' +
                    (this.marks.length > 0 ? ', click a \u25c6 to see why it happened.' : '.'));
            this.reset = this.button(tools, 'Reset zoom', () => this.show(this.view.range));
            this.reset.disabled = true;
        }

        addExplanation(holder) {
            this.panel = element(holder, 'div', 'explanation');
            this.panel.hidden = true;
            this.words = element(this.panel, 'p', '');
            this.words.setAttribute('aria-live', 'polite');
            this.earlier = this.button(this.panel, '\u2190 Earlier', () => this.select(this.selected - 1));
            this.later = this.button(this.panel, 'Later \u2192', () => this.select(this.selected + 1));
            this.button(this.panel, 'Close', () => this.select(-1));
            this.marks.forEach((mark, index) => mark.row.addEventListener('click', () => this.select(index)));
        }

        // A double click leaves a chart at the extremes of its own data, which stands for the whole run.
        follow(graph) {
            this.show(graph.isZoomed('x') ? graph.xAxisRange() : this.view.range);
        }

        show(range) {
            if (this.showing) return;
            this.showing = true;
            const isShown = other => other[0] === range[0] && other[1] === range[1];
            for (const { graph } of this.charts) {
                if (!isShown(graph.xAxisRange())) graph.updateOptions({ dateWindow: range.slice() });
            }
            this.reset.disabled = isShown(this.view.range);
            this.showing = false;
        }

        pick(graph, pixel) {
            const distances = this.marks.map(mark => Math.abs(graph.toDomXCoord(mark.x) - pixel));
            const nearest = Math.min(...distances);
            if (nearest <= PICK_PIXELS) this.select(distances.indexOf(nearest));
        }

        select(index) {
            this.marks[this.selected]?.row.classList.remove('selected');
            this.selected = index;
            this.panel.hidden = index < 0;
            this.redraw();
            if (index < 0) return;
            const { row, x } = this.marks[index];
            const [what, when, paused, why] = [...row.cells].map(cell => cell.textContent.trim());
            row.classList.add('selected');
            this.words.replaceChildren();
            element(this.words, 'b', '', [what, when, paused && 'paused ' + paused].filter(Boolean).join(', ') + '. ');
            this.words.append(why);
            this.earlier.disabled = index === 0;
            this.later.disabled = index === this.marks.length - 1;
            const [from, to] = this.charts[0].graph.xAxisRange();
            if (x < from || x > to) this.show([x - (to - from) / 2, x + (to - from) / 2]);
        }

        drawSelection(context, area, graph) {
            if (this.selected < 0) return;
            context.fillStyle = colourOf('selection');
            context.fillRect(graph.toDomXCoord(this.marks[this.selected].x) - 4, area.y, 8, area.h);
        }

        // Takes up the page's colours and width again.
        redraw() {
            for (const chart of [...this.charts, ...this.closeUps]) {
                chart.graph.resize();
                chart.graph.updateOptions(chart.theme());
            }
        }
    };
})();
