// Brings the page to life. Without this the text and the tables still stand.
'use strict';
/* global SizeChart, Timeline, unpack */

// `drawn` resolves once the runs that are shown have their charts.
window.page = (() => {
    const runs = [...document.querySelectorAll('.run')],
        isFleet = document.querySelector('.runs') !== null;
    const page = { timelines: [], sizeCharts: [], drawn: null };
    const drawings = new Map();

    for (const button of document.querySelectorAll('button.copy')) {
        button.hidden = false;
        // The clipboard interface is missing on plain http, where build servers often serve reports.
        button.addEventListener('click', () => {
            getSelection().selectAllChildren(button.previousElementSibling);
            button.textContent = document.execCommand('copy') ? 'Copied' : 'Selected';
            setTimeout(() => {
                button.textContent = 'Copy';
            }, 1500);
        });
    }

    async function draw(run) {
        const section = run.querySelector('.timeline'),
            size = run.querySelector('.size');
        const data = section && (await unpack(section.querySelector('script').textContent));
        const charts = [section && new Timeline(section, data), size && new SizeChart(size)];
        if (section) page.timelines.push(charts[0]);
        if (size) page.sizeCharts.push(charts[1]);
        return charts.filter(Boolean);
    }

    async function drawShown() {
        for (const run of runs.filter(one => !one.hidden)) {
            if (drawings.has(run)) (await drawings.get(run)).forEach(charts => charts.redraw());
            else await drawings.set(run, draw(run)).get(run);
        }
    }

    // A fleet may have thousands of runs, so it shows one at a time: the one in the address, and at first the worst.
    function followAddress() {
        const named = runs.find(run => '#' + run.id === location.hash),
            shown = named || runs.find(run => !run.hidden);
        if (isFleet)
            runs.forEach(run => {
                run.hidden = run !== shown;
            });
        page.drawn = drawShown();
        if (named) named.scrollIntoView();
    }

    // A canvas cannot follow the print layout, so the page takes the paper's width and colours beforehand.
    const redraw = () => [...page.timelines, ...page.sizeCharts].forEach(charts => charts.redraw());
    for (const [event, printing] of [
        ['beforeprint', true],
        ['afterprint', false],
    ]) {
        addEventListener(event, () => {
            document.documentElement.classList.toggle('printing', printing);
            redraw();
        });
    }
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', redraw);
    addEventListener('hashchange', followAddress);
    followAddress();
    return page;
})();
