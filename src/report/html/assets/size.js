// The chart of pause time against heap size, drawn from the table that size.c writes.
'use strict';
/* global Axes, Dom, Dygraph */
/* exported SizeChart */

class SizeChart {
    constructor(section) {
        // Each doubling of the heap is as wide as any other.
        this.points = [...section.querySelectorAll('tr[data-heap]')]
            .map(line => ({
                x: Math.log2(Number(line.dataset.heap)),
                ms: line.dataset.pause.split(' ').map(Number),
                role: line.cells[0].textContent,
                heap: line.cells[1].textContent,
                pause: line.cells[4].textContent,
            }))
            .filter(({ ms }) => ms[1] >= 0);
        this.graph = null;
        if (this.points.length < 2) return;
        const box = Dom.add(section, 'figure', 'chart tall'),
            caption = Dom.add(box, 'figcaption');
        section.insertBefore(box, section.querySelector('.scroll'));
        Dom.add(caption, 'b', '', 'Total pause against heap size, with its range');
        this.readout = Dom.add(caption, 'span', 'faint');
        const rows = this.points.map(({ x, ms: [low, value, high] }) => [
            x,
            [low >= 0 ? low : value, value, high >= 0 ? high : value],
        ]);
        this.graph = new Dygraph(Dom.add(box, 'div', 'plot'), rows, { ...this.options(), ...SizeChart.theme() });
    }

    static theme() {
        return { color: Dom.colour('blue'), gridLineColor: Dom.colour('grid'), axisLineColor: Dom.colour('line') };
    }

    options() {
        const { points } = this,
            peak = Math.max(...points.map(({ ms }) => ms[1]));
        const ticker = (from, to, pixels) => {
            const ticks = [];
            for (const { x, heap } of points) {
                if (ticks.length === 0 || ((x - ticks[ticks.length - 1].v) / (to - from)) * pixels > 48)
                    ticks.push({ v: x, label: heap });
            }
            return ticks;
        };
        return {
            ...Axes.options(ticker, Axes.time.ticker),
            labels: ['heap', 'pause'],
            customBars: true,
            strokeWidth: 2,
            drawPoints: true,
            pointSize: 2.5,
            highlightCircleSize: 4,
            dateWindow: [points[0].x - 0.1, points[points.length - 1].x + 0.1],
            valueRange: [0, 1.5 * peak || 1],
            interactionModel: {},
            plotter: [Dygraph.Plotters.errorPlotter, Dygraph.Plotters.linePlotter, plot => this.drawRoles(plot)],
            highlightCallback: (event, x, found, row) => {
                this.readout.textContent = `${points[row].heap}: ${points[row].pause}`;
            },
            unhighlightCallback: () => {
                this.readout.textContent = '';
            },
        };
    }

    drawRoles({ drawingContext: context, plotArea: area, dygraph: graph }) {
        context.font = '600 12px system-ui, sans-serif';
        this.points
            .filter(({ role }) => /today|recommended/.test(role))
            .forEach(({ x, role, heap }, index) => {
                const at = graph.toDomXCoord(x),
                    isRight = at > area.x + area.w / 2;
                context.fillStyle = Dom.colour(role.includes('recommended') ? 'green' : 'orange');
                context.fillRect(at - 1, area.y, 2, area.h);
                context.textAlign = isRight ? 'right' : 'left';
                context.fillText(`${role}: ${heap}`, at + (isRight ? -6 : 6), area.y + 14 + 16 * index);
            });
    }

    redraw() {
        if (this.graph === null) return;
        this.graph.resize();
        this.graph.updateOptions(SizeChart.theme());
    }
}
