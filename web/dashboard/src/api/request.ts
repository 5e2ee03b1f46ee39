import { type Params, toSearch } from "../address/params";
import { t } from "../language/translate";

/** A refusal in the collector's own words. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

export function hasStatus(error: unknown, status: number): boolean {
  return error instanceof ApiError && error.status === status;
}

export async function get<T>(route: string, params: Params, signal: AbortSignal): Promise<T> {
  const response = await request(route + toSearch(params), { signal });
  return response.json();
}

export async function post(route: string, body: object = {}, token = ""): Promise<void> {
  await request(route, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      ...(token && { authorization: `Bearer ${token}` }),
    },
    body: JSON.stringify(body),
  });
}

async function request(path: string, init: RequestInit): Promise<Response> {
  const response = await fetch(`/api/v1/${path}`, init).catch((cause) => {
    throw new Error(t("The collector cannot be reached."), { cause });
  });
  if (response.ok) return response;

  // A proxy in front of the collector may answer with something other than JSON.
  const body = await response.json().catch(() => null);
  if (body?.error) throw new ApiError(response.status, body.error);
  throw new Error(t("The collector answered {status}.", { status: response.status }));
}
