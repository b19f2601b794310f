// Reads a run's data, whose format pack.h describes.
'use strict';
/* exported unpack */

const unpack = (() => {
    const UNKNOWN = 0,
        REPEAT = 1,
        DIFFERENCE = 2;

    async function inflate(base64) {
        const text = atob(base64),
            bytes = new Uint8Array(text.length);
        for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
        const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream('deflate'));
        return new Uint8Array(await new Response(stream).arrayBuffer());
    }

    function sizeOf(code, bands) {
        let band = bands.length - 1;
        while (band >= 0 && code < bands[band].firstCode) band--;
        return band < 0 ? -1 : (code - bands[band].shift) * bands[band].step;
    }

    function readColumn(bytes, rowCount, codesPerUnit, sizeBands) {
        const values = new Float64Array(rowCount);
        let at = 0,
            row = 0,
            code = 0,
            token = UNKNOWN;
        const valueOf = known => (codesPerUnit > 0 ? known / codesPerUnit : sizeOf(known, sizeBands));
        const readNumber = () => {
            let number = 0;
            for (let scale = 1; ; scale *= 128) {
                const byte = bytes[at++];
                number += (byte & 127) * scale;
                if (!(byte > 127)) return number;
            }
        };
        while (at < bytes.length) {
            const next = readNumber(),
                end = row + (next === REPEAT ? readNumber() : 1);
            if (next !== REPEAT) token = next;
            const zigzag = token - DIFFERENCE;
            const difference = zigzag % 2 === 0 ? zigzag / 2 : -(zigzag + 1) / 2;
            if (token === UNKNOWN || difference === 0) {
                values.fill(token === UNKNOWN ? NaN : valueOf(code), row, end);
                row = end;
            }
            for (; row < end; row++) values[row] = valueOf((code += difference));
        }
        return values;
    }

    // Resolves to the header, with `columns` replaced by their values by name. NaN is unknown.
    return async base64 => {
        const bytes = await inflate(base64),
            columns = {};
        let at = bytes.indexOf(0) + 1;
        const header = JSON.parse(new TextDecoder().decode(bytes.subarray(0, at - 1)));
        for (const column of header.columns) {
            columns[column.name] = readColumn(
                bytes.subarray(at, at + column.bytes),
                header.rowCount,
                column.codesPerUnit,
                header.sizeBands,
            );
            at += column.bytes;
        }
        return { ...header, columns };
    };
})();
