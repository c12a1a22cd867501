"""Travel stock: an order takes it at once, and a cancellation or change gives it back."""

from vitascope.domain import Refusal
from world_service.domains.marketplace.catalogue import DatedProduct
from world_service.domains.marketplace.purchases import Line, Order
from world_service.domains.marketplace.world import Marketplace, find
from world_service.domains.ota.domain import providers_of


def take(product: DatedProduct, quantity: int) -> Line:
    if product.quantity < quantity:
        raise Refusal(f"product {product.product_id} has {product.quantity} left")
    product.quantity -= quantity
    return Line.model_validate(product.model_dump() | {"quantity": quantity})


def give_back(world: Marketplace, order: Order) -> None:
    # A task's own orders may name providers and products that it does not list.
    provider = find(providers_of(world, order.order_type), order.store_id)
    for line in order.products:
        if provider and (product := provider.product(line.product_id)):
            product.quantity += line.quantity
