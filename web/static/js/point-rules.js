import { api } from "./api.js";
import { toast } from "./dom.js";
import { attempt, fieldsOf } from "./forms.js";
import { refresh } from "./navigation.js";
import { t } from "./text.js";

/**
 * Saves the rules about points. A row with no price is no coupon.
 * @param {HTMLFormElement} form
 */
export default function pointRules(form) {
  form.addEventListener("submit", () => attempt(form, async () => {
    const rules = fieldsOf(form);
    await api("PUT /admin/points", { ...rules, rewards: Object.values(rules.rewards).filter((reward) => reward.points) });
    toast(t("points.saved"));
    await refresh();
  }));
}
