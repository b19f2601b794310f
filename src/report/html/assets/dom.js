// Making elements. Text is only ever set as text, so nothing from a log becomes markup.
'use strict';
/* exported Dom */

const Dom = {
    add(parent, tag, className = '', text = '') {
        const made = parent.appendChild(document.createElement(tag));
        made.className = className;
        made.textContent = text;
        return made;
    },

    button(parent, className, label, action) {
        const button = Dom.add(parent, 'button', className, label);
        button.addEventListener('click', action);
        return button;
    },

    // A colour is a custom property of the style sheet.
    colour: name =>
        getComputedStyle(document.documentElement)
            .getPropertyValue('--' + name)
            .trim(),
};
