export default { base: "/demo/" };
