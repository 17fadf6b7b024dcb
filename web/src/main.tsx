import { render } from "preact";
import { App } from "./App";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/results.css";

// A file that misses its drop zone would otherwise replace the page, and all that was chosen.
for (const event of ["dragover", "drop"] as const) {
  addEventListener(event, (drag) => {
    if (drag.dataTransfer?.types.includes("Files")) drag.preventDefault();
  });
}

render(<App />, document.body);
