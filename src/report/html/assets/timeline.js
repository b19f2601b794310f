// One run's charts, with the controls that zoom them and the event that is selected in them.
'use strict';
/* global Chart, Clock, Dom, Events, Panel, Series, Stretch, View */
/* exported Timeline */

class Timeline {
    // `run` is what unpack() made of the section's data.
    constructor(section, run) {
        this.events = new Events(run);
        this.clock = new Clock(this.events);
        this.selected = null;
        this.incidents = [...section.querySelectorAll('tr[data-from]')].map(line => this.addIncident(line));
        section.querySelector('.no-charts').remove();

        this.tools = Dom.add(section, 'p', 'tools');
        const [above, shared, own, below] = [0, 1, 2, 3].map(() => Dom.add(section, 'div'));
        this.views = [new View(this.events.range, () => this.followViews())];
        this.view = this.views[0];
        Series.onRunAxis(this.events).forEach(spec => this.addChart(shared, spec, this.view));
        Dom.add(
            shared,
            'p',
            'axis-title faint',
            this.view.charts.length > 0 ? this.clock.title : 'The input shows too little to chart.',
        );
        for (const spec of Series.onOwnAxes(this.events)) {
            this.views.push(new View(spec.range, () => this.followViews()));
            this.addChart(own, spec, this.views[this.views.length - 1]);
        }
        this.stretch = new Stretch(this, above, below);
        this.panel = new Panel(this, section);
        this.stretch.show(this.view.range);
        this.addTools();
        this.redraw();
    }

    get charts() {
        return this.views.flatMap(view => view.charts);
    }

    addChart(parent, spec, view) {
        const series = Chart.seriesOf(spec);
        if (series.length > 0) view.charts.push(new Chart(this, parent, spec, series, view));
    }

    addIncident(line) {
        const from = Number(line.dataset.from),
            to = Number(line.dataset.to),
            margin = (to - from) / 20;
        const cell = line.cells[0],
            label = cell.textContent;
        cell.replaceChildren();
        Dom.add(cell, 'button', 'link', label).title = 'Zoom to it';
        line.addEventListener('click', () => this.view.show([from - margin, to + margin]));
        return [from, to];
    }

    addTools() {
        const [longest] = this.stretch.longest(1);
        this.tools.hidden = this.view.charts.length === 0;
        Dom.add(this.tools, 'span', 'faint', 'Drag to zoom, shift-drag to pan, click a point for its story.');
        if (longest !== undefined) {
            Dom.button(this.tools, 'longest', 'Longest pause', () => {
                this.zoomAround(longest);
                this.select(longest);
            });
        }
        this.zoomOut = Dom.button(this.tools, 'out', 'Zoom out', () => {
            const [from, to] = this.view.range;
            this.view.show([from - (to - from), to + (to - from)]);
        });
        this.resetButton = Dom.button(this.tools, 'reset', 'Reset zoom', () => this.reset());
        this.followViews();
    }

    followViews() {
        this.zoomOut.disabled = this.view.shows(this.view.whole);
        this.resetButton.disabled = !this.views.some(view => view.isZoomed());
        this.stretch.show(this.view.range);
    }

    reset() {
        this.views.forEach(view => view.reset());
    }

    // To the minute around an event, or to a tenth of a run that is shorter than ten of them.
    zoomAround(row) {
        const from = this.events.start[row],
            to = this.events.columns.end[row],
            [first, last] = this.events.range;
        const width = Math.max(Math.min(60, (last - first) / 10), 1.5 * (to - from)),
            middle = (from + to) / 2;
        this.view.show([middle - width / 2, middle + width / 2]);
    }

    // `row` may be null.
    select(row) {
        this.selected = row;
        this.panel.show(row);
        this.stretch.mark();
        const [from, to] = this.view.range,
            x = row === null ? from : this.events.start[row];
        if (row !== null && (x > to || this.events.columns.end[row] < from))
            this.view.show([x - (to - from) / 2, x + (to - from) / 2]);
        this.charts.forEach(chart => chart.graph.updateOptions({}));
    }

    // Takes up the page's colours and width again.
    redraw() {
        for (const chart of this.charts) {
            if (chart.graph !== null) chart.graph.resize();
            chart.draw();
        }
    }
}
