// Prints the TOON on stdin as JSON, by the format's official decoder.
import { text } from "node:stream/consumers";
import { decode } from "@toon-format/toon";

console.log(JSON.stringify(decode(await text(process.stdin), { indentSize: 1, strict: true })));
