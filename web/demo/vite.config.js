export default {
  base: "/demo/",
  resolve: { tsconfigPaths: true },
  build: { rolldownOptions: { input: ["index.html", "voice.html"] } },
};
