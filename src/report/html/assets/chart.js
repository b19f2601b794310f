// One chart. dygraphs draws its axes and lines and turns drags into ranges; its marks are drawn and picked here.
'use strict';
/* global Axes, Describe, Dom, Dygraph, Points */
/* exported Chart */

const Chart = (() => {
    const REACH_PIXELS = 40,
        DRAG_PIXELS = 3,
        HEADROOM = 1.08,
        FOOTROOM = 0.025; // so that marks at the top and the bottom are drawn whole
    const FLATTENS = 8; // a limit so many times as high as the rest would flatten it, and starts hidden

    function traceMark(context, { radius, isDiamond }, x, y) {
        context.beginPath();
        if (!isDiamond) return context.arc(x, y, radius, 0, 2 * Math.PI);
        context.moveTo(x, y - radius);
        context.lineTo(x + radius, y);
        context.lineTo(x, y + radius);
        return context.lineTo(x - radius, y);
    }

    return class Chart {
        // The series of a spec that have something to show; none if the input itself shows too little.
        static seriesOf(spec) {
            const all = spec.series.map(one => ({ ...one, ...Points.survey(one) })).filter(one => one.peak > 0);
            if (!all.some(one => !one.isAside && (one.radius || one.count > 1))) return [];
            const peak = Math.max(...all.map(one => (one.isLimit ? 0 : one.peak)));
            return all.map(one => ({
                ...one,
                isShown: !one.startsHidden && !(one.isLimit && one.peak > FLATTENS * peak),
            }));
        }

        // `view` is the range of x, which it may share with other charts.
        constructor(timeline, parent, spec, series, view) {
            Object.assign(this, { timeline, spec, series, view, events: timeline.events, zoomedY: null });
            this.lines = series.filter(one => !one.radius);
            const box = Dom.add(parent, 'figure', spec.isTall ? 'chart tall' : 'chart'),
                caption = Dom.add(box, 'figcaption');
            Dom.add(caption, 'b', '', spec.title);
            series.forEach(one => this.addKey(caption, one));
            const frame = Dom.add(box, 'div', 'frame');
            this.plot = Dom.add(frame, 'div', 'plot');
            this.ring = Dom.add(frame, 'div', 'ring');
            this.tip = Dom.add(frame, 'div', 'tip');
            this.showTip(null);
            this.listen();
            this.graph = null;
        }

        addKey(caption, one) {
            const form = one.isDiamond
                ? 'diamond'
                : one.radius
                  ? 'dot'
                  : one.options.strokePattern
                    ? 'dashed'
                    : 'solid';
            const key = Dom.button(caption, 'key ' + form, one.label, () => {
                one.isShown = !one.isShown;
                key.setAttribute('aria-pressed', String(one.isShown));
                this.draw();
            });
            key.style.setProperty('--key', `var(--${one.colour})`);
            key.title = 'Show or hide';
            key.setAttribute('aria-pressed', String(one.isShown));
        }

        listen() {
            let pressed = null;
            this.plot.addEventListener(
                'mousedown',
                event => {
                    pressed = event;
                },
                true,
            );
            this.plot.addEventListener('mousemove', event =>
                this.showTip(event.buttons === 0 ? this.pick(event) : null),
            );
            this.plot.addEventListener('mouseleave', () => this.showTip(null));
            this.plot.addEventListener('mouseup', event => {
                const isClick =
                    pressed &&
                    Math.hypot(event.clientX - pressed.clientX, event.clientY - pressed.clientY) < DRAG_PIXELS;
                const point = isClick && this.pick(event);
                // dygraphs has yet to hear that the button is up.
                if (point) setTimeout(() => this.timeline.select(point.row));
            });
        }

        fixedOptions() {
            const { mousedown, willDestroyContextMyself } = Dygraph.defaultInteractionModel;
            return {
                ...Axes.options(this.timeline.clock.ticker(), this.spec.unit.ticker),
                labels: ['x', ...this.lines.map(one => one.label), 'marks'],
                connectSeparatedPoints: true,
                interactionModel: { mousedown, willDestroyContextMyself, dblclick: () => this.timeline.reset() },
                underlayCallback: (context, area, graph) => this.drawBands(context, this.scaleOf(graph)),
                zoomCallback: (from, to, [rangeY]) => {
                    if (this.view.shows([from, to])) this.zoomedY = [Math.max(rangeY[0], 0), rangeY[1]];
                    this.view.show([from, to]);
                },
                // A pan calls nothing else, and the chart must not be given new data while it draws.
                drawCallback: graph =>
                    queueMicrotask(() => this.view.shows(graph.xAxisRange()) || this.view.show(graph.xAxisRange())),
            };
        }

        // Takes up the view, and the page's colours and width.
        draw() {
            const { range } = this.view,
                pixels = Math.max(this.plot.clientWidth, 100);
            const lines = this.lines.map(one => (one.isShown ? Points.ofLine(this.events, one, range, pixels) : []));
            const peaks = [
                ...lines.map(line => line.reduce((peak, [, y]) => (y > peak ? y : peak), 0)),
                ...this.shownMarks().map(one => Points.peakOfMarks(this.events, one, range)),
            ];
            const styleOf = (one, index) => [
                one.label,
                {
                    ...one.options,
                    color: Dom.colour(one.colour),
                    pointSize: 2,
                    drawPoints: !one.isAside && lines[index].length < pixels / 20,
                },
            ];
            const rows = Points.toRows([...lines, range.map(x => [x, null])]);
            const top = Math.max(...peaks) || 1;
            const options = {
                series: {
                    ...Object.fromEntries(this.lines.map(styleOf)),
                    marks: { plotter: plot => this.drawMarks(plot) },
                },
                gridLineColor: Dom.colour('grid'),
                axisLineColor: Dom.colour('line'),
                dateWindow: range.slice(),
                valueRange: this.zoomedY || [-FOOTROOM * top, HEADROOM * top],
            };
            this.showTip(null);
            if (this.graph === null) this.graph = new Dygraph(this.plot, rows, { ...this.fixedOptions(), ...options });
            else this.graph.updateOptions({ ...options, file: rows });
        }

        shownMarks() {
            return this.series.filter(one => one.radius && one.isShown);
        }

        // Between values and pixels. dygraphs' own functions are too slow for every row.
        scaleOf(graph) {
            const area = graph.getArea(),
                range = graph.xAxisRange(),
                [low, high] = graph.yAxisRange();
            const perX = area.w / (range[1] - range[0]),
                perY = area.h / (high - low);
            return {
                area,
                range,
                x: value => area.x + (value - range[0]) * perX,
                y: value => area.y + (high - value) * perY,
                xAt: pixel => range[0] + (pixel - area.x) / perX,
            };
        }

        // A pause that is long enough to show has a bar from its mark, at its start, to its end.
        drawMarks({ drawingContext: context, dygraph }) {
            const scale = this.scaleOf(dygraph);
            for (const one of this.shownMarks()) {
                context.fillStyle = Dom.colour(one.colour);
                Points.eachMark(this.events, one, scale, (x, y, untilX) => {
                    if (untilX - x > one.radius) context.fillRect(Math.max(x, 0), y - 1, untilX - Math.max(x, 0), 2);
                    traceMark(context, one, x, y);
                    context.fill();
                });
            }
        }

        drawBands(context, scale) {
            const { area } = scale,
                { incidents, selected } = this.timeline;
            const band = (colour, from, to, leastPixels, height = area.h) => {
                const left = Math.max(scale.x(from), 0),
                    width = Math.min(scale.x(to), area.x + area.w) - left;
                const more = Math.max(leastPixels - width, 0);
                context.fillStyle = Dom.colour(colour);
                if (width >= 0) context.fillRect(left - more / 2, area.y, width + more, height);
            };
            incidents.forEach(([from, to]) => band('incident', from, to, 4));
            incidents.forEach(([from, to]) => band('orange', from, to, 4, 3));
            if ('endsAt' in this.spec) band('code', this.spec.endsAt, scale.range[1], 0);
            if (selected !== null) band('selection', this.events.start[selected], this.events.columns.end[selected], 8);
        }

        pick(event) {
            const box = this.plot.getBoundingClientRect(),
                scale = this.scaleOf(this.graph);
            const x = event.clientX - box.left,
                y = event.clientY - box.top;
            if (x < scale.area.x || x > scale.area.x + scale.area.w) return null;
            return Points.nearest(
                this.events,
                this.series.filter(one => one.isShown),
                scale,
                x,
                y,
                REACH_PIXELS,
            );
        }

        showTip(point) {
            this.tip.hidden = this.ring.hidden = point === null;
            this.tip.replaceChildren();
            if (point === null) return;
            Dom.add(this.tip, 'b', '', Describe.name(this.events, point.row));
            Dom.add(this.tip, 'div', 'faint', this.timeline.clock.wordRow(point.row));
            for (const [label, words] of Describe.facts(this.events, point.row, ['pause', ...this.spec.topics]))
                Dom.add(this.tip, 'div', '', `${label}: ${words}`);
            const room = this.plot.clientWidth - this.tip.offsetWidth,
                right = point.x + 24;
            this.tip.style.left = Math.max(right <= room ? right : point.x - 24 - this.tip.offsetWidth, 0) + 'px';
            this.ring.style.left = point.x + 'px';
            this.ring.style.top = Math.min(Math.max(point.y, 0), this.plot.clientHeight) + 'px';
        }
    };
})();
