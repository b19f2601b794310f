// The panel that tells all about the selected event.
'use strict';
/* global Describe, Dom */
/* exported Panel */

class Panel {
    constructor(timeline, parent) {
        this.timeline = timeline;
        this.box = Dom.add(parent, 'div', 'explanation');
        this.box.hidden = true;
        this.words = Dom.add(this.box, 'div');
        this.words.setAttribute('aria-live', 'polite');
        this.earlier = Dom.button(this.box, 'earlier', '\u2190 Earlier', () => timeline.select(this.neighbour(-1)));
        this.later = Dom.button(this.box, 'later', 'Later \u2192', () => timeline.select(this.neighbour(1)));
        Dom.button(this.box, 'zoom', 'Zoom to it', () => timeline.zoomAround(timeline.selected));
        Dom.button(this.box, 'close', 'Close', () => timeline.select(null));
    }

    // From an event with an explanation it is the next one that has one, and from any other the next pause.
    neighbour(direction) {
        const { events, selected } = this.timeline,
            wantsExplained = events.explanations.has(selected);
        for (let row = selected + direction; row >= 0 && row < events.count; row += direction) {
            if (events.explanations.has(row) || (!wantsExplained && events.stoppedMs(row) >= 0)) return row;
        }
        return null;
    }

    show(row) {
        const { events, clock } = this.timeline;
        this.box.hidden = row === null;
        this.words.replaceChildren();
        if (row === null) return;
        Dom.add(this.words, 'b', '', `${Describe.name(events, row)} at ${clock.wordRow(row)}`);
        const gcId = events.columns.gcId[row],
            isExplained = events.explanations.has(row);
        if (isExplained) Dom.add(this.words, 'p', 'why', events.explanations.get(row));
        const facts = Dom.add(this.words, 'p', 'facts');
        for (const [label, words] of Describe.facts(events, row, ['pause', 'heap', 'metaspace']))
            Dom.add(facts, 'span', '', `${label}: ${words}`);
        if (!isExplained && gcId >= 0)
            Dom.add(Dom.add(facts, 'span', '', 'more: '), 'code', '', `gcwhy explain --gc ${gcId}`);
        this.earlier.disabled = this.neighbour(-1) === null;
        this.later.disabled = this.neighbour(1) === null;
    }
}
