// The figures of the stretch that the charts show, and the table of its pauses.
'use strict';
/* global Describe, Dom, Words */
/* exported Stretch */

const Stretch = (() => {
    const FIRST_ROWS = 10,
        ZOOMED_ROWS = 100,
        MORE_ROWS = 500;
    const COLUMNS = ['what', 'when', 'stopped', 'cause', 'heap', 'why'];

    function leftOutWords({ leftOutEvents, leftOutPauses, leftOutLongest }) {
        if (leftOutEvents === 0) return 'Some events of this stretch may not be shown.';
        if (leftOutLongest === 0)
            return `This stretch counts but does not show ${Words.counted(leftOutEvents, 'event')}.`;
        const pauses = Words.counted(leftOutPauses, 'pause');
        return `This stretch counts but does not show ${pauses} of at most ${Words.duration(leftOutLongest)}.`;
    }

    return class Stretch {
        // The figures go above the charts, and the table below.
        constructor(timeline, above, below) {
            this.timeline = timeline;
            this.events = timeline.events;
            this.figures = Dom.add(above, 'p', 'stretch');
            this.note = Dom.add(above, 'p', 'thinned');
            this.box = Dom.add(below, 'div', 'pauses');
            const tools = Dom.add(this.box, 'p', 'tools');
            this.heading = Dom.add(tools, 'b');
            this.byLength = true;
            this.order = Dom.button(tools, 'order', '', () => {
                this.byLength = !this.byLength;
                this.list();
            });
            this.scroller = Dom.add(this.box, 'div', 'scroll');
            const table = Dom.add(this.scroller, 'table', 'stacks'),
                head = Dom.add(Dom.add(table, 'thead'), 'tr');
            COLUMNS.forEach(name => Dom.add(head, 'th', name, name));
            this.body = Dom.add(table, 'tbody');
            this.more = Dom.button(this.box, 'more', '', () => this.addRows(MORE_ROWS));
        }

        // The range is cut to the input, and to whole milliseconds, which --from and --to can name exactly.
        show([from, to]) {
            const [first, last] = this.events.range,
                step = this.timeline.clock.hasTimes ? 1000 : 1;
            const range = [
                from <= first ? first : Math.round(from * step) / step,
                to >= last ? last : Math.round(to * step) / step,
            ];
            if (String(range) === String(this.range)) return;
            this.range = range;
            this.isWhole = from <= first && to >= last;
            this.sums = this.events.sums(range);
            this.showFigures();
            this.showNote();
            this.list();
        }

        showFigures() {
            const { sums, range } = this,
                { run } = this.events,
                { clock } = this.timeline;
            const add = (name, words, label) => {
                const figure = Dom.add(this.figures, 'span', '', sums.mayBeMore ? 'at least ' : '');
                Dom.add(figure, 'b', name, words);
                figure.append(' ' + label);
            };
            const count = (name, number, noun) => add(name, Words.number(number), noun + (number === 1 ? '' : 's'));
            const length = clock.hasTimes ? ` (${Words.duration((range[1] - range[0]) * 1000)})` : '';
            this.figures.replaceChildren();
            Dom.add(this.figures, 'span', 'when', `${clock.word(range[0])} to ${clock.word(range[1])}${length}`);
            if (run.showsPauses) {
                count('pause-count', sums.pauses, 'pause');
                add('pause-total', Words.duration(sums.ms), 'stopped');
                if (clock.hasTimes && sums.spanS > 0) add('pause-share', Words.percent(sums.pct), 'of the time');
                if (sums.longest > 0) add('pause-longest', Words.duration(sums.longest), 'the longest');
            }
            if (run.showsFullGcs) count('full-gcs', sums.fullGcs, 'Full GC');
            if (sums.stalls > 0) count('stalls', sums.stalls, 'stall');
        }

        showNote() {
            this.note.hidden = !this.sums.isThinned;
            this.note.textContent = `This run is too long for one page. ${leftOutWords(this.sums)} `;
            if (!this.timeline.clock.hasTimes) return;
            if (this.isWhole) {
                this.note.append('Zoom in to get the options that report on a stretch in full.');
            } else {
                const [from, to] = this.range.map(x => x.toFixed(3));
                this.note.append('To see more, run gcwhy on this input with ');
                Dom.add(this.note, 'code', 'flag', `--from ${from}s --to ${to}s`);
            }
        }

        list() {
            const { rows } = this.sums,
                { events } = this;
            this.box.hidden = rows.length === 0;
            this.heading.textContent =
                `${events.run.sampled ? 'Samples with pauses' : 'Pauses'} in this stretch, ` +
                (this.byLength ? 'longest first' : 'in order');
            this.order.textContent = this.byLength ? 'List in order' : 'List the longest first';
            this.body.replaceChildren();
            this.scroller.scrollTop = 0;
            this.addRows(this.isWhole ? FIRST_ROWS : ZOOMED_ROWS);
        }

        // Sorting all rows would take longer than drawing them, so only those that can make the list are sorted.
        longest(count) {
            const { events } = this,
                { rows } = this.sums;
            const lengths = Float64Array.from(rows, row => events.stoppedMs(row)).sort();
            const least = lengths[Math.max(lengths.length - count, 0)];
            return rows
                .filter(row => events.stoppedMs(row) >= least)
                .sort((a, b) => events.stoppedMs(b) - events.stoppedMs(a));
        }

        addRows(more) {
            const listed = this.body.rows.length,
                all = this.sums.rows;
            (this.byLength ? this.longest(listed + more) : all)
                .slice(listed, listed + more)
                .forEach(row => this.addRow(row));
            this.more.hidden = all.length <= listed + more;
            this.more.textContent = `Show more of these ${Words.number(all.length)}`;
            this.mark();
        }

        addRow(row) {
            const { events, timeline } = this,
                line = Dom.add(this.body, 'tr');
            const cells = [
                '',
                timeline.clock.wordRow(row),
                Words.duration(events.stoppedMs(row)),
                Describe.cause(events, row),
                Describe.heap(events, row),
                events.sort(row).reason || '',
            ];
            const [first] = cells.map((words, index) => Dom.add(line, 'td', COLUMNS[index], words));
            Dom.add(first, 'button', 'link', Describe.name(events, row));
            line.dataset.row = row;
            line.addEventListener('click', () => timeline.select(row));
        }

        mark() {
            for (const line of this.body.rows)
                line.classList.toggle('selected', Number(line.dataset.row) === this.timeline.selected);
        }
    };
})();
