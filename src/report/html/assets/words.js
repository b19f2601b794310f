// Numbers in the words that base/units.c gives them, so that a value reads the same in a chart and in the text.
'use strict';
/* exported Words */

const Words = (() => {
    const K = 1024,
        M = K * K,
        G = K * M;

    // As printf does, this rounds a value that lies exactly halfway to an even digit.
    function fixed(value, places) {
        const isHalfway = (value * 2 ** (places + 1)) % 2 === 1,
            below = Math.floor(value * 10 ** places);
        return (isHalfway && below % 2 === 0 ? below / 10 ** places : value).toFixed(places);
    }

    const number = (value, places = 0) =>
        fixed(value, places).replace(/\d+/, whole => whole.replace(/\B(?=(\d{3})+$)/g, ','));

    // A negative size stands for one that the log cut to "0M".
    function bytes(size) {
        if (size < 0) return 'under 1M';
        if (size < M) return size === 0 ? '0B' : fixed(size / K, 0) + 'K';
        if (size < G) return fixed(size / M, size < 99.95 * M ? 1 : 0) + 'M';
        return fixed(size / G, size < 10 * G ? 2 : 1) + 'G';
    }

    function duration(ms) {
        if (ms < 999.5) return fixed(ms, ms === 0 ? 0 : ms < 1 ? 3 : ms < 99.95 ? 1 : 0) + ' ms';
        if (ms < 120e3) return fixed(ms / 1e3, ms < 10e3 ? 2 : 1) + ' s';
        if (ms < 7200e3) return fixed(ms / 60e3, 1) + ' min';
        return ms < 172800e3 ? fixed(ms / 3600e3, 1) + ' h' : fixed(ms / 86400e3, 1) + ' days';
    }

    function percent(pct) {
        const isNearAnEnd = (pct > 0 && pct < 0.1) || (pct > 99.9 && pct < 100);
        if (pct > 0 && pct < 0.005) return '<0.01%';
        return (isNearAnEnd ? fixed(Math.min(Math.max(pct, 0.01), 99.99), 2) : fixed(pct, 1)) + '%';
    }

    return {
        number,
        bytes,
        duration,
        percent,
        rate: size => bytes(size) + '/s',
        counted: (count, noun) => `${number(count)} ${noun}${count === 1 ? '' : 's'}`,
    };
})();
