export default { base: "/demo/", resolve: { tsconfigPaths: true } };
