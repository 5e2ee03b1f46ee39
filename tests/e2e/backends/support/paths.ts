import { resolve } from "node:path";

export const support = import.meta.dirname;
export const repository = resolve(support, "../../../..");
export const python = `${repository}/.venv/bin/python`;
