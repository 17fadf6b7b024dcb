// Colours that stay distinct with any common colour blindness: Okabe and Ito's, set in base.css.

export const BLUE = "var(--blue)";
export const ORANGE = "var(--orange)";
export const GREY = "var(--grey)";
export const SERIES = [BLUE, ORANGE, "var(--green)", "var(--pink)", "var(--sky)", "var(--vermilion)"];

export type Key = [label: string, colour: string, shape?: "line"];
