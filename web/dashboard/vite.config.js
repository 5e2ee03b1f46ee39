import { defineConfig } from "vite";

const collector = process.env.TOKENGLASS_URL ?? "http://127.0.0.1:4318";

export default defineConfig({
  base: "/",
  // React Query marks its modules "use client", which means nothing without server components.
  build: { rolldownOptions: { checks: { moduleLevelDirective: false } } },
  server: { proxy: { "/api": { target: collector } } },
});
