// Runs the example's program on the mocks, and prints what it sends as one JSON object.
import { sent } from "./engine";

require("../index");
process.once("beforeExit", () => {
    console.log(JSON.stringify(Object.fromEntries([...sent].map(([name, { inputs }]) => [name, inputs]))));
});
