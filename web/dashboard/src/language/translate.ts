// A message is written in English where it is used, and that text is its key in the Chinese table.
// So one without a translation, or without a value for each {slot}, fails the type checker.

import { createElement, Fragment, type ReactNode } from "react";
import { MESSAGES } from "./chinese/messages";
import { language, locale } from "./language";

type Message = keyof typeof MESSAGES;
type Slot<Text> = Text extends `${string}{${infer Name}}${infer Rest}` ? Name | Slot<Rest> : never;
type Values<Text, Value> = [Slot<Text>] extends [never] ? [] : [Record<Slot<Text>, Value>];

const isChinese = language === "zh";

/** Values are put in after the message is read, so nothing in a user's label has any meaning. */
function pieces(message: Message, values: Record<string, ReactNode> = {}): ReactNode[] {
  const text: string = isChinese ? MESSAGES[message] : message;
  return text.split(/(\{\w+\}|`[^`]+`)/).map((piece) => {
    if (piece.startsWith("`")) return createElement("code", null, piece.slice(1, -1));
    const value = piece.startsWith("{") ? values[piece.slice(1, -1)] : piece;
    return typeof value === "number" ? value.toLocaleString(locale) : value;
  });
}

/** A message as plain text. */
export function t<Text extends Message>(message: Text, ...[values]: Values<Text, string | number>) {
  return pieces(message, values).join("");
}

/** A message whose values may be elements, and in which `backticks` mark code. */
export function rich<Text extends Message>(message: Text, ...[values]: Values<Text, ReactNode>) {
  return createElement(Fragment, null, ...pieces(message, values));
}

/** What stands between two sentences. */
export const GAP = isChinese ? "" : " ";

type Optional = string | false | 0 | null | undefined;

export const sentences = (...all: Optional[]) => all.filter(Boolean).join(GAP);
export const listed = (items: Optional[]) => items.filter(Boolean).join(isChinese ? "，" : ", ");
