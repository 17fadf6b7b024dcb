import type { components } from "./schema";

/** The API's bodies, generated from its specification. */
export type Api = components["schemas"];
