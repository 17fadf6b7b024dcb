import { defineConfig } from "vite";
import { licences } from "./licences.ts";

const api = process.env.MARGINAL_URL ?? "http://127.0.0.1:8080";
const toApi = { target: api, changeOrigin: false };

export default defineConfig({
  // Relative links, so that a proxy can serve the dashboard below any path.
  base: "./",
  plugins: [licences()],
  server: { proxy: { "/v1": toApi, "/examples.json": toApi, "/docs": toApi } },
  build: {
    modulePreload: { polyfill: false },
    chunkSizeWarningLimit: 600,
    rolldownOptions: {
      // 3Dmol evaluates callbacks that are given as strings. None is, and the page's policy forbids it.
      checks: { eval: false },
      output: {
        // Fixed names, which src/service/dashboard.rs lists. The libraries have files of their own,
        // so that a change to the dashboard does not commit them again.
        entryFileNames: "assets/app.js",
        chunkFileNames: "assets/[name].js",
        assetFileNames: "assets/app[extname]",
        codeSplitting: {
          groups: [
            { name: "viewer", test: /node_modules\/3dmol\// },
            { name: "libraries", test: /node_modules\// },
          ],
        },
      },
    },
  },
});
