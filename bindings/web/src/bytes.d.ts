/** The WebAssembly module in base64. `tools/embed.js` writes it. */
export declare const BASE64: string;
