import { money, t } from "../text.js";

/** @typedef {{name: string, price: number, category?: string}} Tier */

/**
 * Returns the tier that sells each category of a hall, where one does.
 * @param {import("./hall.js").Hall} hall
 * @param {HTMLElement} box with the show's tiers in data-tiers
 * @returns {(Tier | undefined)[]}
 */
export function tiersOf(hall, box) {
  /** @type {Tier[]} */
  const tiers = JSON.parse(box.dataset.tiers ?? "[]");
  return hall.plan.categories.map(({ name }) => tiers.find((tier) => tier.category === name));
}

/**
 * @param {Tier | undefined} tier
 * @returns {string}
 */
export const tierWords = (tier) => (tier ? `${tier.name} ${money(tier.price)}` : t("seats.not_for_sale"));
