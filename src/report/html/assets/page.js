// Brings the page to life. Without this the text and the tables still stand.
'use strict';

for (const button of document.querySelectorAll('button.copy')) {
    const code = button.previousElementSibling;
    button.hidden = false;
    // The clipboard interface is missing on plain http, where build servers often serve reports.
    button.addEventListener('click', () => {
        getSelection().selectAllChildren(code);
        button.textContent = document.execCommand('copy') ? 'Copied' : 'Selected';
        setTimeout(() => { button.textContent = 'Copy'; }, 1500);
    });
}

const timelines = [...document.querySelectorAll('.timeline')].map(section => new Timeline(section));
const redrawAll = () => timelines.forEach(timeline => timeline.redraw());

matchMedia('(prefers-color-scheme: dark)').addEventListener('change', redrawAll);

// A canvas cannot follow the print layout, so the page takes the paper's width and colours beforehand.
for (const [event, printing] of [['beforeprint', true], ['afterprint', false]]) {
    addEventListener(event, () => {
        document.documentElement.classList.toggle('printing', printing);
        redrawAll();
    });
}
